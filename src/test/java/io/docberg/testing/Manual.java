package io.docberg.testing;

import java.nio.file.Files;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** The manual's examples, for the tests that run them. */
public final class Manual {
  private Manual() {}

  /** The first block of code in this language on a page of the docs. */
  public static String block(String page, String language) {
    String text = Uncheck.apply(Files::readString, Prerequisites.PROJECT.resolve("docs/" + page));
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
