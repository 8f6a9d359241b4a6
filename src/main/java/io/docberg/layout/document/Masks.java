package io.docberg.layout.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.Document;
import io.docberg.json.FieldMasker;
import io.docberg.json.RejectSink;
import io.docberg.layout.RowSource;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * The fields that must not reach a table as they are.
 *
 * @param secret the key of the hash, or empty if no field is hashed
 */
public record Masks(List<String> dropped, List<String> hashed, String secret)
    implements Serializable {
  public boolean isEmpty() {
    return dropped.isEmpty() && hashed.isEmpty();
  }

  /** Tells one key from another, and nothing more of it than any hashed value does. */
  public String checkValue() {
    return hashed.isEmpty()
        ? ""
        : new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret)
            .hmacHex("docberg's check value")
            .substring(0, 16);
  }

  UnaryOperator<Document> open() {
    return isEmpty()
        ? UnaryOperator.identity()
        : new FieldMasker(
                dropped,
                hashed,
                hashed.isEmpty()
                    ? null
                    : HmacUtils.getInitializedMac(
                        HmacAlgorithms.HMAC_SHA_256, secret.getBytes(UTF_8)))
            ::mask;
  }

  /** A reader whose rejects and failures tell the place and the reason, but nothing of a record. */
  RowSource.RangeReader guard(
      Function<RejectSink, RowSource.RangeReader> readers, RejectSink sink) {
    if (isEmpty()) {
      return readers.apply(sink);
    }
    Discreet discreet = new Discreet(sink);
    RowSource.RangeReader reader = readers.apply(discreet);
    return range -> {
      discreet.file = range.displayName();
      try {
        reader.read(range);
      } catch (DocbergException e) {
        throw e.fault() == DocbergException.Fault.OTHER
            ? e
            : e.reworded(e.message().withoutTextsBut(discreet.file));
      }
    };
  }

  @Override
  public String toString() {
    return "dropped " + dropped + ", hashed " + hashed;
  }

  private static final class Discreet implements RejectSink {
    private final RejectSink sink;
    String file = "";

    Discreet(RejectSink sink) {
      this.sink = sink;
    }

    @Override
    public void reject(long offset, Message reason, byte[] raw) throws IOException {
      sink.reject(offset, reason.withoutTextsBut(file), new byte[0]);
    }

    @Override
    public void warn(Message message) {
      sink.warn(message.withoutTextsBut(file));
    }
  }
}
