package io.docberg.json.path;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * How the names in a mask compare with keys: in any letter case, and a dot may be part of a key.
 */
public final class MaskNames {
  private MaskNames() {}

  /** One spelling for all letter cases of a name, so that Straße and STRASSE are alike. */
  public static String fold(String name) {
    StringBuilder lower = new StringBuilder(name.length());
    name.codePoints().map(Character::toLowerCase).forEach(lower::appendCodePoint);
    return lower.toString().toUpperCase(Locale.ROOT);
  }

  /**
   * The folded keys that a name of a segment matches. The first is the name alone, and each other
   * takes in one more segment: {@code A}, {@code A.B} and {@code A.B.C} for {@code a.b.c}.
   */
  public static List<String> keys(String name, List<PathSegment> path, int segment) {
    List<String> keys = new ArrayList<>(List.of(fold(name)));
    for (int next = segment + 1; next < path.size() && path.get(next).name().isPresent(); next++) {
      keys.add(keys.get(keys.size() - 1) + "." + fold(path.get(next).name().orElseThrow()));
    }
    return keys;
  }
}
