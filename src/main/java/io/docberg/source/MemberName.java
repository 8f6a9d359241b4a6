package io.docberg.source;

import java.util.ArrayList;
import java.util.List;

/** The name of a file in an archive, such as {@code export.zip!/users/a.json}. */
public final class MemberName {
  public static final String SEPARATOR = "!/";

  private MemberName() {}

  /** A file's name or URI, followed by that of a member unless that is empty. */
  public static String of(String file, String member) {
    return member.isEmpty() ? file : file.isEmpty() ? member : file + SEPARATOR + member;
  }

  /** The URIs of the files that a name can belong to: itself, or an archive. */
  public static List<String> holdersOf(String name) {
    List<String> uris = new ArrayList<>(List.of(name));
    for (int at = name.indexOf(SEPARATOR); at >= 0; at = name.indexOf(SEPARATOR, at + 1)) {
      uris.add(name.substring(0, at));
    }
    return uris;
  }
}
