package io.docberg.source.codec;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checksums of the gzip members that a range shares with its neighbours. */
public record RangeChecksums(
    boolean resumed, @Nullable MemberEnd firstMemberEnd, Checksum unfinishedMember)
    implements Serializable {
  /** Those of a range that shares none. */
  public static final RangeChecksums NONE = new RangeChecksums(false, null, Checksum.EMPTY);

  /** The last of a member's text, and what its trailer says of the whole. */
  record MemberEnd(Checksum text, int statedCrc, int statedLength) implements Serializable {
    boolean matches(Checksum before) {
      Checksum whole = before.followedBy(text);
      // The trailer holds the length modulo 2^32.
      return whole.crc() == statedCrc && (int) whole.length() == statedLength;
    }
  }

  /** Whether all ranges of a file, in order, add up to what the members' trailers say. */
  public static boolean agree(List<RangeChecksums> ranges) {
    Checksum open = Checksum.EMPTY;
    for (RangeChecksums range : ranges) {
      if (range.firstMemberEnd != null && !range.firstMemberEnd.matches(open)) {
        return false;
      }
      boolean continuesMember = range.resumed && range.firstMemberEnd == null;
      open = continuesMember ? open.followedBy(range.unfinishedMember) : range.unfinishedMember;
    }
    return true;
  }
}
