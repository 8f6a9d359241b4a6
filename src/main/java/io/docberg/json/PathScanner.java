package io.docberg.json;

import static io.docberg.json.Tokens.NO;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values at several paths in one pass over text that may be anything. The pass checks all
 * of the text, and vouches only for one JSON value that every parser reads alike: valid UTF-8, no
 * repeated key, no escape in a key, and nothing of a size at which parsers set limits.
 *
 * <p>Each step takes the index at which its token starts, and gives the index after it or {@link
 * Tokens#NO}.
 */
public final class PathScanner {
  /** The bytes that must be readable after the text. */
  public static final int SLACK = 32;

  /** The most levels, and the most bytes of a key or a number. */
  private static final int ORDINARY = 500;

  private final PathTree root = new PathTree();
  private final PathTree[] ends;
  private final KeyStack keys = new KeyStack();
  private long scan;

  public PathScanner(List<List<PathStep>> paths) {
    this.ends = paths.stream().map(root::add).toArray(PathTree[]::new);
  }

  /** Whether the scan vouches for the text. It overwrites the byte that follows the text. */
  public boolean scan(byte[] in, int length) {
    in[length] = 0;
    scan++;
    keys.popTo(0);
    int end = value(in, whiteSpace(in, 0), 0, root);
    return end != NO && whiteSpace(in, end) == length;
  }

  /** Where the value at a path starts, or {@link JsonText#ABSENT}, after a scan that vouched. */
  public int start(int path) {
    return ends[path].scan == scan ? ends[path].start : JsonText.ABSENT;
  }

  /** The index after the value at a path that has one. */
  public int end(int path) {
    return ends[path].end;
  }

  private int value(byte[] in, int at, int depth, @Nullable PathTree place) {
    int end =
        switch (in[at]) {
          case '"' -> string(in, at);
          case '{' -> depth < ORDINARY ? object(in, at, depth + 1, place) : NO;
          case '[' -> depth < ORDINARY ? array(in, at, depth + 1, place) : NO;
          case 't' -> keyword(in, at, Keyword.TRUE);
          case 'f' -> keyword(in, at, Keyword.FALSE);
          case 'n' -> keyword(in, at, Keyword.NULL);
          default -> number(in, at);
        };
    if (place != null) {
      place.scan = scan;
      place.start = at;
      place.end = end;
    }
    return end;
  }

  private int object(byte[] in, int start, int depth, @Nullable PathTree place) {
    int at = whiteSpace(in, start + 1);
    if (in[at] == '}') {
      return at + 1;
    }
    int mark = keys.size();
    long seen = 0;
    long seenTwice = 0;
    while (true) {
      int key = at;
      at = in[at] == '"' ? unescapedEnd(in, at + 1) : NO;
      if (at == NO || in[at] != '"' || at - key > ORDINARY) {
        return NO;
      }
      long hash = KeyStack.hash(in, key + 1, at + 1);
      keys.push(hash);
      seenTwice |= seen & (1L << (hash >>> 58));
      seen |= 1L << (hash >>> 58);
      PathTree member = place == null ? null : place.member(in, key + 1, at);
      at = whiteSpace(in, at + 1);
      at = in[at] == ':' ? value(in, whiteSpace(in, at + 1), depth, member) : NO;
      if (at == NO) {
        return NO;
      }
      at = whiteSpace(in, at);
      if (in[at] != ',') {
        break;
      }
      at = whiteSpace(in, at + 1);
    }
    boolean repeats = seenTwice != 0 && keys.repeatsSince(mark);
    keys.popTo(mark);
    return in[at] == '}' && !repeats ? at + 1 : NO;
  }

  private int array(byte[] in, int start, int depth, @Nullable PathTree place) {
    int at = whiteSpace(in, start + 1);
    if (in[at] == ']') {
      return at + 1;
    }
    for (int position = 0; ; position++) {
      at = value(in, at, depth, place == null ? null : place.element(position));
      if (at == NO) {
        return NO;
      }
      at = whiteSpace(in, at);
      if (in[at] != ',') {
        return in[at] == ']' ? at + 1 : NO;
      }
      at = whiteSpace(in, at + 1);
    }
  }

  private static int string(byte[] in, int start) {
    int at = unescapedEnd(in, start + 1);
    while (at != NO && in[at] != '"') {
      if (in[at + 1] == 'u') {
        at = Tokens.hexValue(in, at + 2) == NO ? NO : unescapedEnd(in, at + 6);
      } else {
        at = Escapes.ofLetter(in[at + 1]) < 0 ? NO : unescapedEnd(in, at + 2);
      }
    }
    return at == NO ? NO : at + 1;
  }

  /** The index of the next quote or backslash in a string. */
  private static int unescapedEnd(byte[] in, int from) {
    int at = from;
    while (true) {
      long stops = Tokens.stringStops(Tokens.word(in, at));
      if (stops == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Long.numberOfTrailingZeros(stops) >>> 3;
      if (in[at] == '"' || in[at] == '\\') {
        return at;
      }
      at = Tokens.utf8End(in, at);
      if (at == NO) {
        return NO;
      }
    }
  }

  private static int number(byte[] in, int at) {
    int end = Tokens.numberEnd(in, at);
    return end - at > ORDINARY ? NO : end;
  }

  private static int keyword(byte[] in, int at, Keyword keyword) {
    return keyword.isAt(in, at) ? at + keyword.length() : NO;
  }

  private static int whiteSpace(byte[] in, int at) {
    return in[at] > ' ' ? at : Tokens.whiteSpaceEnd(in, at);
  }
}
