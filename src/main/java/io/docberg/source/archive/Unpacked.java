package io.docberg.source.archive;

import io.docberg.source.FileFormat;
import io.docberg.source.FileHeader;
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
public record Unpacked(
    String name,
    Rooting place,
    boolean isStored,
    FileFormat format,
    FileHeader head,
    InputStream content) {
  public static final String INSIDE = "!/";

  /** What a name says of a member's place in an export. */
  public enum Rooting {
    /** Its first folder may be the export's own. */
    UNKNOWN,
    /** It counts from the export's folder, as {@code ./users/a.json} does. */
    ROOTED,
    /** So does it, and the archive vouches that the member is data. */
    COLLECTION
  }

  /** A file's name or URI, followed by that of a member if there is one. */
  public static String within(String file, String member) {
    return member.isEmpty() ? file : file.isEmpty() ? member : file + INSIDE + member;
  }

  public Unpacked with(InputStream other) {
    return new Unpacked(name, place, isStored, format, head, other);
  }

  /** Reads the content into a spool. */
  public Held holdIn(Spool spool) throws IOException {
    return new Held(name, place, format, spool.newEntry().append(content));
  }

  /** A member that waits in a spool. */
  public record Held(String name, Rooting place, FileFormat format, Spool.Kept content) {
    public Unpacked open() throws IOException {
      PushbackInputStream stream = new PushbackInputStream(content.open(), FileHeader.LENGTH);
      return new Unpacked(name, place, false, format, FileHeader.peek(stream), stream);
    }
  }
}
