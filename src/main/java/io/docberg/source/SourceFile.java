package io.docberg.source;

import io.docberg.error.DocbergException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/**
 * One file as it was when it was listed. The three components together are its identity.
 *
 * @param uri the absolute URI as Hadoop prints it, without percent-encoding; {@code -} for standard
 *     input
 * @param size the stored size in bytes; 0 for standard input
 * @param version the ETag, else the modification time in milliseconds
 */
public record SourceFile(String uri, long size, String version) implements Serializable {
  public static final SourceFile STANDARD_INPUT = new SourceFile("-", 0, "");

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
    if (current.isEmpty() || !equals(current.get())) {
      throw DocbergException.other(
          "Cannot read %s: the file %s after it was listed. Run again when nothing is writing there."
              .formatted(displayName(), current.isEmpty() ? "vanished" : "changed"),
          null);
    }
  }

  DocbergException damaged(String reason) {
    return DocbergException.data(
        "Cannot read %s: %s. Fetch the file again and rerun.", displayName(), reason);
  }
}
