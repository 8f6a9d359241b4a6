package io.docberg.json.select;

import static io.docberg.json.TokenScan.NO;

import io.docberg.json.Escapes;
import io.docberg.json.JsonText;
import io.docberg.json.KeyStack;
import io.docberg.json.Keyword;
import io.docberg.json.TokenScan;
import io.docberg.json.path.Selector;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the values at several paths in one pass over text that may be anything. The pass checks all
 * of the text, and vouches only for one JSON value that every parser reads alike: valid UTF-8, no
 * repeated key, no escape in a key, and nothing of a size at which parsers set limits.
 *
 * <p>Each step takes the index at which its token starts, and gives the index after it or {@link
 * TokenScan#NO}.
 */
public final class PathScanner {
  /** The bytes that must be readable after the text. */
  public static final int SLACK = 32;

  /** The most levels, and the most bytes of a key or a number. */
  private static final int ORDINARY = 500;

  private static final int MOST_KNOWN = 2000;

  private final PathNode root = new PathNode();

  /** Stands for all nodes that no path and no known key leads to. */
  private final PathNode elsewhere = new PathNode();

  private final PathNode[] ends;
  private final KeyStack keys = new KeyStack();
  private long scan;
  private int known;

  /** Takes paths of keys, and of indexes from 0. */
  public PathScanner(List<List<Selector>> paths) {
    this.ends = paths.stream().map(root::add).toArray(PathNode[]::new);
  }

  /** Whether the scan vouches for the text. It overwrites the byte that follows the text. */
  public boolean scan(byte[] in, int length) {
    in[length] = 0;
    scan++;
    keys.popTo(0);
    int end = value(in, 0, 0, root);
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

  private int value(byte[] in, int before, int depth, PathNode node) {
    int at = whiteSpace(in, before);
    byte first = in[at];
    int end;
    if (first == '"') {
      end = string(in, at);
    } else if (first == '{' || first == '[') {
      end = container(in, at, depth + 1, node);
    } else {
      end = first > '9' ? keyword(in, at) : number(in, at);
    }
    node.scan = scan;
    node.start = at;
    node.end = end;
    return end;
  }

  private int container(byte[] in, int at, int depth, PathNode node) {
    if (depth > ORDINARY) {
      return NO;
    }
    return in[at] == '{' ? object(in, at, depth, node) : array(in, at, depth, node);
  }

  private int object(byte[] in, int start, int depth, PathNode node) {
    KnownKey last = node.opening;
    int at = start;
    do {
      KnownKey key = last.next(in, at);
      if (key == null) {
        return otherMembers(in, at, depth, node, last);
      }
      at = value(in, at + key.length, depth, key.node);
      if (at == NO) {
        return NO;
      }
      last = key;
    } while (in[at] != '}');
    return at + 1;
  }

  /** The rest of an object, after its known keys. The first of the others may become known. */
  private int otherMembers(byte[] in, int from, int depth, PathNode node, KnownKey last) {
    int at = whiteSpace(in, from);
    boolean opens = last == node.opening;
    if (opens) {
      int inside = whiteSpace(in, at + 1);
      at = in[inside] == '}' ? inside : at;
    }
    int mark = keys.size();
    last.pushOnto(keys);
    for (boolean first = true; in[at] == ',' || (first && opens && in[at] == '{'); first = false) {
      int key = whiteSpace(in, at + 1);
      int quote = in[key] == '"' ? unescapedEnd(in, key + 1) : NO;
      if (quote == NO || in[quote] != '"' || quote - key > ORDINARY) {
        return NO;
      }
      int colon = whiteSpace(in, quote + 1);
      if (in[colon] != ':') {
        return NO;
      }
      long hash = KeyStack.hash(in, key + 1, quote + 1);
      keys.push(hash);
      PathNode member = node.member(in, key + 1, quote, elsewhere);
      if (first && known < MOST_KNOWN && colon - from < ORDINARY && last.admits(hash)) {
        known++;
        member = member == elsewhere ? new PathNode() : member;
        last.addSuccessor(member, Arrays.copyOfRange(in, from, colon + 1), hash);
      }
      at = value(in, colon + 1, depth, member);
      if (at == NO) {
        return NO;
      }
      at = whiteSpace(in, at);
    }
    boolean repeats = keys.repeatsSince(mark);
    keys.popTo(mark);
    return in[at] == '}' && !repeats ? at + 1 : NO;
  }

  private int array(byte[] in, int start, int depth, PathNode node) {
    int at = whiteSpace(in, start + 1);
    if (in[at] == ']') {
      return at + 1;
    }
    for (int index = 0; ; index++) {
      at = value(in, at, depth, node.element(index));
      if (at == NO) {
        return NO;
      }
      at = whiteSpace(in, at);
      if (in[at] != ',') {
        return in[at] == ']' ? at + 1 : NO;
      }
      at++;
    }
  }

  private static int string(byte[] in, int start) {
    int at = unescapedEnd(in, start + 1);
    while (at != NO && in[at] != '"') {
      if (in[at + 1] == 'u') {
        at = TokenScan.hexValue(in, at + 2) == NO ? NO : unescapedEnd(in, at + 6);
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
      long stops = TokenScan.stringStops(TokenScan.word(in, at));
      if (stops == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Long.numberOfTrailingZeros(stops) >>> 3;
      if (in[at] == '"' || in[at] == '\\') {
        return at;
      }
      at = TokenScan.utf8End(in, at);
      if (at == NO) {
        return NO;
      }
    }
  }

  private static int number(byte[] in, int at) {
    int end = TokenScan.numberEnd(in, at);
    return end - at > ORDINARY ? NO : end;
  }

  private static int keyword(byte[] in, int at) {
    if (Keyword.TRUE.isAt(in, at) || Keyword.NULL.isAt(in, at)) {
      return at + Keyword.TRUE.length();
    }
    return Keyword.FALSE.isAt(in, at) ? at + Keyword.FALSE.length() : NO;
  }

  private static int whiteSpace(byte[] in, int at) {
    return in[at] > ' ' ? at : TokenScan.whiteSpaceEnd(in, at);
  }
}
