package io.docberg.source;

import io.docberg.error.DocbergException;
import io.docberg.source.FileTree.Entry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Turns the sources that a user names (files, folders, globs and {@code -}) into files. */
public final class Listing {
  private static final Pattern HAS_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");

  /** A file or folder that a source names or matches, with the data files that it stands for. */
  record Match(Entry root, List<SourceFile> files) {}

  private Listing() {}

  /** Every data file of the sources, once, in natural order. Each source must match a file. */
  public static List<SourceFile> list(Storage storage, List<String> sources) {
    Set<SourceFile> files = new TreeSet<>(NaturalOrder.FILES);
    for (String source : sources) {
      matches(storage, source).forEach(match -> files.addAll(match.files()));
    }
    return List.copyOf(files);
  }

  static List<Match> matches(Storage storage, String source) {
    if (source.equals(SourceFile.STANDARD_INPUT.uri())) {
      SourceFile input = SourceFile.STANDARD_INPUT;
      return List.of(new Match(new Entry(input, false), List.of(input)));
    }
    if (source.isEmpty()) {
      throw DocbergException.usage("Cannot read an empty path. Name a file, a folder or a glob.");
    }
    try {
      return search(storage, source);
    } catch (AccessDeniedException denied) {
      // The local file system's message is the bare path; S3A's gives a reason.
      throw denied.getReason() == null
          ? DocbergException.other(
              "Cannot list " + denied.getFile() + ": permission denied.", denied)
          : DocbergException.explain("list " + source, denied);
    } catch (NoSuchFileException missing) {
      throw DocbergException.other(
          "Cannot read %s: it is a broken link, or it vanished while %s was listed."
              .formatted(missing.getFile(), source),
          missing);
    } catch (IOException failure) {
      throw DocbergException.explain("list " + source, failure);
    }
  }

  private static List<Match> search(Storage storage, String source) throws IOException {
    String uri = absolute(storage, source);
    FileTree tree = FileTree.of(storage, uri);
    Optional<Entry> literal = tree.find(uri);
    if (literal.isEmpty() && LocalTree.holds(source)) {
      literal = tree.find(percentDecoded(uri));
    }
    List<Match> matches = new ArrayList<>();
    for (Entry found : literal.isPresent() ? List.of(literal.get()) : expand(tree, uri, source)) {
      Entry root = tree.canonical(found);
      matches.add(
          new Match(
              root,
              root.isFolder()
                  ? tree.filesUnder(root.file().uri(), DataFiles::mayHoldData)
                  : List.of(root.file())));
    }
    if (literal.isPresent() && !literal.get().isFolder()) {
      return matches;
    }
    List<Match> withData = withoutDumpMetadata(matches);
    if (withData.isEmpty()) {
      throw DocbergException.usage(
          "Cannot read %s: %s. Check the path.",
          source, matches.isEmpty() ? "no file matches it" : "it holds no data file");
    }
    return withData;
  }

  private static List<Entry> expand(FileTree tree, String uri, String source) throws IOException {
    try {
      return Glob.expand(tree, uri);
    } catch (RuntimeException malformed) {
      // Hadoop reports a bad pattern with a class that its client jar relocates.
      if (!malformed.getClass().getSimpleName().equals("PatternSyntaxException")) {
        throw malformed;
      }
      throw DocbergException.usage(
          "Cannot read %s: no file has that name, and it is not a valid glob. Check the path.",
          source);
    }
  }

  private static List<Match> withoutDumpMetadata(List<Match> matches) {
    Set<SourceFile> data =
        new HashSet<>(
            DataFiles.withoutDumpMetadata(
                matches.stream().flatMap(match -> match.files().stream()).toList()));
    return matches.stream()
        .map(
            match ->
                new Match(match.root(), match.files().stream().filter(data::contains).toList()))
        .filter(match -> !match.files().isEmpty())
        .toList();
  }

  /** A path without a scheme is on Hadoop's default file system, as it is for Spark. */
  private static String absolute(Storage storage, String source) throws IOException {
    if (HAS_SCHEME.matcher(source).lookingAt()) {
      return new Path(source).toString();
    }
    FileSystem standard = storage.fileSystem(new Path("/"));
    return standard.getUri().getScheme().equals("file")
        ? LocalTree.uriOf(Paths.get(source))
        : standard.makeQualified(new Path(null, null, source)).toString();
  }

  /** What a {@code file:} URI means if a program wrote it, with {@code %20} for a space. */
  private static String percentDecoded(String uri) {
    try {
      return new Path(URI.create(uri)).toString();
    } catch (IllegalArgumentException notEncoded) {
      return uri;
    }
  }
}
