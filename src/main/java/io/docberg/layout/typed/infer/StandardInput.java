package io.docberg.layout.typed.infer;

import io.docberg.error.DocbergException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Lets standard input be read twice, first for its types and then for its rows. */
final class StandardInput {
  private StandardInput() {}

  /** Runs a pass that reads standard input, and leaves all of it to be read again. */
  static <T> T preview(Supplier<T> pass) {
    try {
      Path copy = Files.createTempFile("docberg-input", null);
      // The open streams outlive the name, so nothing is left behind however the process ends.
      try (OutputStream output = Files.newOutputStream(copy);
          InputStream first = new FileInputStream(copy.toFile())) {
        InputStream second = new FileInputStream(copy.toFile());
        Files.delete(copy);
        System.in.transferTo(output);
        System.setIn(first);
        T result = pass.get();
        System.setIn(second);
        return result;
      }
    } catch (IOException e) {
      throw DocbergException.explain("keep a copy of standard input", e);
    }
  }
}
