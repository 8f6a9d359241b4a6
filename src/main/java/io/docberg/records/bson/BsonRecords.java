package io.docberg.records.bson;

import static io.docberg.error.Message.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HexFormat;
import org.apache.commons.io.IOUtils;
import org.bson.BSONException;
import org.bson.BsonBinaryReader;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriter;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/**
 * Reads BSON documents that follow one another, as mongodump writes them, as canonical Extended
 * JSON.
 */
public final class BsonRecords implements RecordCursor<Document> {

  private static final int LENGTH_BYTES = 4;
  private static final int EMPTY_DOCUMENT = 5;

  /** Where the Java library's text differs from mongoexport's, mongoexport's is written. */
  private static final JsonWriterSettings AS_MONGOEXPORT =
      JsonWriterSettings.builder()
          .outputMode(JsonMode.EXTENDED)
          .doubleConverter(
              (value, writer) -> {
                writer.writeStartObject();
                writer.writeString("$numberDouble", DoubleText.of(value));
                writer.writeEndObject();
              })
          .binaryConverter(
              (value, writer) -> {
                writer.writeStartObject();
                writer.writeStartObject("$binary");
                writer.writeString("base64", Base64.getEncoder().encodeToString(value.getData()));
                writer.writeString("subType", HexFormat.of().toHexDigits(value.getType()));
                writer.writeEndObject();
                writer.writeEndObject();
              })
          .build();

  private final InputStream input;
  private final String name;
  private final int maxDocumentSize;
  private final Normalizer normalizer;
  private long offset;
  private int length;

  /** The current document's JSON, or its BSON if it has a fault. */
  private byte[] raw = {};

  private @Nullable Message fault;

  /**
   * Opens a stream. Broken framing is a data failure, since nothing marks where the next document
   * starts.
   *
   * @param name the file, as messages should name it
   * @param maxDocumentSize a document of more BSON bytes is rejected, and its raw bytes are cut
   *     there
   */
  public BsonRecords(InputStream input, String name, int maxDocumentSize, Normalizer normalizer) {
    this.input = new BufferedInputStream(input);
    this.name = name;
    this.maxDocumentSize = maxDocumentSize;
    this.normalizer = normalizer;
  }

  @Override
  public boolean next() throws IOException {
    offset += length;
    length = peekLength();
    if (length > 0) {
      readDocument();
    }
    return length > 0;
  }

  @Override
  public Document record() throws InvalidRecord {
    if (fault != null) {
      throw new InvalidRecord(fault);
    }
    return normalizer.read(raw);
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public byte[] raw() {
    return raw;
  }

  /** The length of the next document, or 0 at the end. */
  private int peekLength() throws IOException {
    input.mark(LENGTH_BYTES);
    byte[] prefix = input.readNBytes(LENGTH_BYTES);
    input.reset();
    if (prefix.length == 0) {
      return 0;
    }
    if (prefix.length < LENGTH_BYTES) {
      throw broken("is cut short");
    }
    int claimed = ByteBuffer.wrap(prefix).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (claimed < EMPTY_DOCUMENT) {
      throw broken("claims a length of " + claimed + " bytes");
    }
    return claimed;
  }

  private void readDocument() throws IOException {
    raw = input.readNBytes(Math.min(length, maxDocumentSize));
    int last = raw.length == length ? raw[length - 1] : lastOf(length - raw.length);
    if (last != 0) {
      throw broken("does not end where its length says");
    }
    if (raw.length < length) {
      fault =
          Message.of(
              "the document has %d bytes, over the limit of %d (%s)",
              length, maxDocumentSize, option("max-document-size"));
      return;
    }
    StringWriter json = new StringWriter(2 * Math.min(length, 1 << 20));
    try (BsonBinaryReader reader = new BsonBinaryReader(ByteBuffer.wrap(raw))) {
      new JsonWriter(json, AS_MONGOEXPORT).pipe(reader);
      raw = json.toString().getBytes(UTF_8);
      fault = null;
    } catch (BSONException
        | IllegalArgumentException
        | IndexOutOfBoundsException
        | NegativeArraySizeException invalid) {
      fault = Message.of("invalid BSON: %s", DocbergException.rootCause(invalid));
    }
  }

  /** Skips bytes and returns the last of them. */
  private int lastOf(int count) throws IOException {
    int last = IOUtils.skip(input, count - 1L) == count - 1L ? input.read() : -1;
    if (last < 0) {
      throw broken("is cut short");
    }
    return last;
  }

  private DocbergException broken(String problem) {
    return DocbergException.damagedFile(
        name,
        "the BSON document at byte %d %s".formatted(offset, problem),
        Message.of("Fetch the file again, or check that it is a mongodump collection."));
  }
}
