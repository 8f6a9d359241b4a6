package io.docberg.source;

import java.io.Serializable;
import java.util.Collections;
import java.util.NavigableSet;

/**
 * The members of an archive that one dataset takes.
 *
 * @param members their names; none for the whole file
 * @param copy the id of the temporary copy of the archive that holds them, or empty
 */
public record MemberChoice(NavigableSet<String> members, String copy) implements Serializable {
  public static final MemberChoice WHOLE_FILE =
      new MemberChoice(Collections.emptyNavigableSet(), "");

  public boolean isWholeFile() {
    return members.isEmpty();
  }

  /** Whether the member is taken, or is an archive that holds one that is. */
  public boolean reaches(String member) {
    if (isWholeFile() || members.contains(member)) {
      return true;
    }
    String inside = members.ceiling(member + MemberName.SEPARATOR);
    return inside != null && inside.startsWith(member + MemberName.SEPARATOR);
  }
}
