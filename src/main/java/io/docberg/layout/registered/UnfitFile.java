package io.docberg.layout.registered;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.SourceFile;

/** The failure for a file that the table could not read rightly as it stands. */
final class UnfitFile {
  private UnfitFile() {}

  static DocbergException of(SourceFile file, String format, Object... arguments) {
    return DocbergException.data(
        "Cannot register %s: %s. Use load, which rewrites the rows.",
        file.displayName(), Message.of(format, arguments));
  }
}
