package io.docberg.source;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;

/** The few things that listing and reading ask of a file system. */
public sealed interface FileTree permits LocalTree, HadoopTree {
  /** A file, or a folder, of which only the URI means anything. */
  record Entry(SourceFile file, boolean isFolder) {}

  /** The tree that holds an absolute URI. */
  static FileTree of(Storage storage, String uri) throws IOException {
    return LocalTree.holds(uri)
        ? new LocalTree()
        : new HadoopTree(storage.fileSystem(new Path(uri)));
  }

  /** The URI of a name in a folder. */
  static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** The URI of the folder that holds a file, with its closing slash. */
  static String parent(String uri) {
    return uri.substring(0, uri.lastIndexOf('/') + 1);
  }

  Optional<Entry> find(String uri) throws IOException;

  /** The one spelling of an entry's URI, however the user reached it. */
  default Entry canonical(Entry entry) throws IOException {
    return entry;
  }

  /** The entries directly in a folder whose names are wanted. */
  List<Entry> children(String folder, Predicate<String> wanted) throws IOException;

  /** The files at any depth of a folder whose every name below that folder is wanted. */
  List<SourceFile> filesUnder(String folder, Predicate<String> wanted) throws IOException;

  /** Opens a file at a position, or fails if it is no longer what was listed. */
  InputStream open(ListedFile file, long position) throws IOException;
}
