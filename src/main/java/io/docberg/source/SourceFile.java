package io.docberg.source;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.archive.MemberChoice;
import io.docberg.source.archive.Unpacked;
import io.docberg.source.codec.Layer;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One file as it was when it was listed. The first three components together are its identity.
 *
 * @param uri the absolute URI as Hadoop prints it, without percent-encoding; {@code -} for standard
 *     input
 * @param size the stored size in bytes; 0 for standard input
 * @param version the ETag, else the modification time in milliseconds
 * @param selection what is taken of it
 * @param filter which members the user wants, should it be an archive
 */
public record SourceFile(
    String uri, long size, String version, MemberChoice selection, FileFilter filter)
    implements Serializable {
  public static final SourceFile STANDARD_INPUT = new SourceFile("-", 0, "");

  public SourceFile(String uri, long size, String version) {
    this(uri, size, version, MemberChoice.WHOLE_FILE, FileFilter.ALL);
  }

  /**
   * The URIs of the files that an {@link OpenRange#origin} can belong to: itself, or an archive.
   */
  public static List<String> holdersOf(String origin) {
    List<String> uris = new ArrayList<>(List.of(origin));
    for (int at = origin.indexOf(Unpacked.INSIDE);
        at >= 0;
        at = origin.indexOf(Unpacked.INSIDE, at + 1)) {
      uris.add(origin.substring(0, at));
    }
    return uris;
  }

  /** A file's name or URI, followed by {@code !/} and that of a member unless that is empty. */
  public static String nameOf(String file, String member) {
    return Unpacked.within(file, member);
  }

  public Path path() {
    return new Path(uri);
  }

  /** The last segment of the path. */
  public String name() {
    return uri.substring(uri.lastIndexOf('/') + 1);
  }

  public boolean isStandardInput() {
    return uri.equals(STANDARD_INPUT.uri);
  }

  /** When it was last written, if it is local: only there does a file show before it is whole. */
  public Optional<Instant> lastWritten() {
    return LocalTree.holds(uri)
        ? Optional.of(Instant.ofEpochMilli(Long.parseLong(version)))
        : Optional.empty();
  }

  /** The file as messages name it. */
  public String displayName() {
    return isStandardInput() ? "standard input" : LocalTree.withoutScheme(uri);
  }

  /** Fails if the file has changed or vanished since it was listed. */
  public void requireUnchanged(Storage storage) throws IOException {
    if (!isStandardInput()) {
      requireSameAs(FileTree.of(storage, uri).find(uri).map(FileTree.Entry::file));
    }
  }

  void requireSameAs(Optional<SourceFile> current) {
    if (current.isEmpty() || !isSameAs(current.get())) {
      throw DocbergException.other(
          "Cannot read %s: the file %s after it was listed. Run again when nothing is writing there."
              .formatted(displayName(), current.isEmpty() ? "vanished" : "changed"),
          null);
    }
  }

  public SourceFile taking(MemberChoice members) {
    return new SourceFile(uri, size, version, members, filter);
  }

  public SourceFile filteredBy(FileFilter members) {
    return members.equals(filter) ? this : new SourceFile(uri, size, version, selection, members);
  }

  /** Whether both are one version of one file, whatever is taken of it. */
  public boolean isSameAs(@Nullable SourceFile other) {
    return other != null
        && size == other.size
        && version.equals(other.version)
        && uri.equals(other.uri);
  }

  public Layer.Label gzipLabel() {
    return new Layer.Label(displayName(), "gzip stream");
  }

  /** The failure of a file or member whose bytes are not as they were written. */
  public static DocbergException damaged(String name, String reason) {
    return DocbergException.damagedFile(
        name, reason, Message.of("Fetch the file again and rerun."));
  }
}
