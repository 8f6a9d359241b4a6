package io.docberg.source;

import io.docberg.error.DocbergException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;

/** The source {@code -}, which only this process can read, and only once. */
public record StandardInput(MemberChoice selection, FileFilter filter) implements SourceFile {
  /** How a user names it. */
  public static final String SOURCE = "-";

  @Override
  public String uri() {
    return SOURCE;
  }

  @Override
  public long size() {
    return 0;
  }

  @Override
  public String version() {
    return "";
  }

  @Override
  public SourceFile with(MemberChoice selection, FileFilter filter) {
    return new StandardInput(selection, filter);
  }

  @Override
  public String displayName() {
    return "standard input";
  }

  @Override
  public String lineageName() {
    return "stdin";
  }

  @Override
  public boolean isRereadable() {
    return false;
  }

  @Override
  public InputStream open(Storage storage, long position) {
    return CloseShieldInputStream.wrap(System.in);
  }

  @Override
  public InputStream peek(Storage storage) {
    ByteArrayOutputStream taken = new ByteArrayOutputStream();
    return new TeeInputStream(open(storage, 0), taken) {
      @Override
      public void close() {
        System.setIn(new SequenceInputStream(new ByteArrayInputStream(taken.toByteArray()), in));
      }
    };
  }

  @Override
  public void requireReachable(boolean tasksRunHere) {
    if (!tasksRunHere) {
      throw DocbergException.usage(
          "Cannot read standard input on a cluster: only the driver has it. Name a file, or leave out --master.");
    }
  }

  /** Runs a pass over a copy of standard input on disk, and leaves all of it to be read again. */
  public static <T> T preview(Supplier<T> pass) {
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
