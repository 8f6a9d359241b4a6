package io.docberg.records.columnar;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;

/** Tells a damaged file, which no retry mends, from storage that failed to deliver it. */
final class Damage {
  private static final List<String> DECODERS =
      List.of("org.apache.parquet.", "shaded.parquet.", "org.apache.orc.", "com.github.luben.");

  private Damage() {}

  /** The failure to throw for what a format's reader threw. */
  static DocbergException explain(Path file, String format, Exception thrown) {
    if (DocbergException.find(thrown).isPresent() || !isDamage(thrown)) {
      return DocbergException.explain("read " + file, thrown);
    }
    return new DocbergException(
        DocbergException.Fault.DATA,
        Message.of(
            "Cannot read %s: it is not %s, or it is damaged (%s). Check %s, or fetch the file again.",
            file, format, DocbergException.rootCause(thrown), option("file-format")),
        thrown);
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
