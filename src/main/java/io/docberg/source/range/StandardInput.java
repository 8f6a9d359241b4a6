package io.docberg.source.range;

import io.docberg.error.DocbergException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Lets standard input be read twice, first for its types and then for its rows. */
public final class StandardInput {
  private StandardInput() {}

  /** Runs a pass over a source. If that has standard input, all of it is left to be read again. */
  public static <T> T preview(ReadPlan plan, Supplier<T> pass) {
    if (plan.ranges().stream().noneMatch(range -> range.file().isStandardInput())) {
      return pass.get();
    }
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
