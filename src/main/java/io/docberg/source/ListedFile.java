package io.docberg.source;

import io.docberg.error.DocbergException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** A file on a local or a Hadoop file system. */
public record ListedFile(
    String uri, long size, String version, MemberChoice selection, FileFilter filter)
    implements SourceFile {
  public ListedFile(String uri, long size, String version) {
    this(uri, size, version, MemberChoice.WHOLE_FILE, FileFilter.ALL);
  }

  @Override
  public SourceFile with(MemberChoice selection, FileFilter filter) {
    return new ListedFile(uri, size, version, selection, filter);
  }

  @Override
  public String displayName() {
    return LocalTree.withoutScheme(uri);
  }

  @Override
  public String lineageName() {
    return uri;
  }

  @Override
  public InputStream open(Storage storage, long position) throws IOException {
    return FileTree.of(storage, uri).open(this, position);
  }

  @Override
  public void requireUnchanged(Storage storage) throws IOException {
    requireSameAs(FileTree.of(storage, uri).find(uri));
  }

  void requireSameAs(Optional<FileTree.Entry> current) {
    if (current.isEmpty() || !isSameAs(current.get().file())) {
      throw DocbergException.other(
          "Cannot read %s: the file %s after it was listed. Run again when nothing is writing there."
              .formatted(displayName(), current.isEmpty() ? "vanished" : "changed"),
          null);
    }
  }
}
