package io.docberg.json.path;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/** Finds what separates paths from each other, and from what follows them. */
public final class PathLists {
  private PathLists() {}

  /** Splits at the commas outside brackets and quotes, and strips each part. */
  public static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int comma = indexOf(text, ",", 0); comma >= 0; comma = indexOf(text, ",", from)) {
      parts.add(text.substring(from, comma).strip());
      from = comma + 1;
    }
    parts.add(text.substring(from).strip());
    return List.copyOf(parts);
  }

  /**
   * Where a token first stands outside brackets and quotes, or -1. A bracket or backtick that is
   * never closed counts as any other character.
   */
  public static int indexOf(String text, String token, int from) {
    boolean bracketsClose = true;
    boolean startsName = true;
    for (int at = from; at < text.length(); ) {
      if (text.startsWith(token, at)) {
        return at;
      }
      char character = text.charAt(at);
      int end = -1;
      if (character == '[' && bracketsClose) {
        end = bracketsEnd(text, at);
        bracketsClose = end >= 0;
      } else if (character == '`' && startsName) {
        Matcher quoted = PathParser.BACKTICKS.matcher(text).region(at, text.length());
        end = quoted.lookingAt() ? quoted.end() : -1;
      }
      startsName = ".:( \t\n\r".indexOf(character) >= 0;
      at = Math.max(end, at + 1);
    }
    return -1;
  }

  /** Quotes count only in brackets, since a key outside them may have an apostrophe. */
  private static int bracketsEnd(String text, int start) {
    int depth = 0;
    char quote = 0;
    int at = start;
    do {
      char character = text.charAt(at++);
      if (quote != 0) {
        at += character == '\\' ? 1 : 0;
        quote = character == quote ? 0 : quote;
      } else if (character == '\'' || character == '"') {
        quote = character;
      } else {
        depth += character == '[' ? 1 : character == ']' ? -1 : 0;
      }
    } while (depth > 0 && at < text.length());
    return depth == 0 ? at : -1;
  }
}
