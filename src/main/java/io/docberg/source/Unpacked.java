package io.docberg.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/**
 * One stream of records: a file, or a file in an archive, with every codec taken off.
 *
 * @param name the path in the archive, with {@link #INSIDE} after each nested archive; empty for a
 *     file that is no archive
 * @param isStored whether the content is the file as it is stored, so that it can be read by
 *     position
 */
record Unpacked(
    String name,
    Rooting place,
    boolean isStored,
    FileFormat format,
    Head head,
    InputStream content) {
  static final String INSIDE = "!/";

  /** What a name says of a member's place in an export. */
  enum Rooting {
    /** Its first folder may be the export's own. */
    UNKNOWN,
    /** It counts from the export's folder, as {@code ./users/a.json} does. */
    ROOTED,
    /** So does it, and the archive vouches that the member is data. */
    COLLECTION
  }

  /** A file's name or URI, followed by that of a member if there is one. */
  static String within(String file, String member) {
    return member.isEmpty() ? file : file.isEmpty() ? member : file + INSIDE + member;
  }

  Unpacked with(InputStream other) {
    return new Unpacked(name, place, isStored, format, head, other);
  }

  /** Reads the content into a spool. */
  Held holdIn(Spool spool) throws IOException {
    return new Held(name, place, format, spool.newEntry().append(content));
  }

  /** A member that waits in a spool. */
  record Held(String name, Rooting place, FileFormat format, Spool.Kept content) {
    Unpacked open() throws IOException {
      PushbackInputStream stream = new PushbackInputStream(content.open(), Head.LENGTH);
      return new Unpacked(name, place, false, format, Head.peek(stream), stream);
    }
  }
}
