package io.docberg.job.query;

import io.docberg.error.DocbergException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small local file that an option names. */
public final class TextFile {
  private TextFile() {}

  /** The file's UTF-8 text, without the byte order mark that Windows editors put first. */
  public static String read(String file) {
    try {
      return Files.readString(Path.of(file)).replaceFirst("^\uFEFF", "");
    } catch (NoSuchFileException e) {
      throw DocbergException.usage("Cannot read " + file + ": there is no such file.");
    } catch (CharacterCodingException e) {
      throw DocbergException.usage("Cannot read " + file + ": it is not UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      throw DocbergException.usage("Cannot read %s: %s.", file, DocbergException.rootCause(e));
    }
  }
}
