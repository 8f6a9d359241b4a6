package io.docberg.records.columnar;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells a damaged file, which no retry fixes, from storage that failed to deliver it. */
final class ColumnarErrors {
  private static final List<String> DECODERS =
      List.of(
          "org.apache.parquet.",
          "shaded.parquet.",
          "org.apache.orc.",
          "org.apache.avro.",
          "com.github.luben.");

  private ColumnarErrors() {}

  /** The failure to throw for what a format's reader threw. */
  static DocbergException explain(String file, String format, Exception thrown) {
    if (DocbergException.find(thrown).isPresent() || !isDamage(thrown)) {
      return DocbergException.explain("read " + file, thrown);
    }
    return DocbergException.damagedFile(
        file,
        "it is not %s, or it is damaged".formatted(format),
        Message.of("Check %s, or fetch the file again.", option("file-format")));
  }

  private static boolean isDamage(Throwable thrown) {
    Throwable root = ExceptionUtils.getRootCause(thrown);
    return root instanceof EOFException
        || DECODERS.stream().anyMatch(root.getClass().getName()::startsWith)
        || ExceptionUtils.getThrowableList(thrown).stream()
            .noneMatch(
                cause -> cause instanceof IOException || cause instanceof InterruptedException);
  }
}
