package io.docberg.source.list;

import io.docberg.error.DocbergException;
import io.docberg.error.Warnings;
import io.docberg.source.FileFilter;
import io.docberg.source.FileName;
import io.docberg.source.FileTree;
import io.docberg.source.FileTree.Entry;
import io.docberg.source.LocalTree;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.list.Listing.Match;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Turns the sources that a user names (files, folders, globs and {@code -}) into files, once. */
final class SourceSearch {
  private static final Pattern HAS_SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");

  private final Storage storage;
  private final FileFilter filter;
  private final SkippedFiles leftOut = new SkippedFiles();
  private boolean filling;

  SourceSearch(Storage storage, FileFilter filter) {
    this.storage = storage;
    this.filter = filter;
  }

  /** For folders into which a mongodump may have put its metadata and not yet its documents. */
  SourceSearch whileFilling() {
    filling = true;
    return this;
  }

  /**
   * Searches every source.
   *
   * @param check sees the first match of each source that is not a file named outright
   * @param whenEmpty hears of a folder or glob without a data file, and of the reason
   */
  Listing run(
      List<String> sources,
      Warnings warnings,
      Consumer<Match> check,
      BiConsumer<String, String> whenEmpty) {
    List<Match> all = new ArrayList<>();
    try {
      for (String source : sources) {
        List<Match> matches = matches(source, whenEmpty);
        matches.stream().limit(1).filter(first -> !first.isNamedFile()).forEach(check);
        all.addAll(matches);
      }
      return new Listing(all);
    } finally {
      leftOut.line("").ifPresent(warnings::warn);
    }
  }

  private List<Match> matches(String source, BiConsumer<String, String> whenEmpty) {
    if (source.equals(SourceFile.STANDARD_INPUT.uri())) {
      SourceFile input = SourceFile.STANDARD_INPUT.filteredBy(filter);
      return List.of(new Match(new Entry(input, false), List.of(input), true));
    }
    if (source.isEmpty()) {
      throw DocbergException.usage("Cannot read an empty path. Name a file, a folder or a glob.");
    }
    try {
      return search(source, whenEmpty);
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

  private List<Match> search(String source, BiConsumer<String, String> whenEmpty)
      throws IOException {
    String uri = absolute(storage, source);
    FileTree tree = FileTree.of(storage, uri);
    Optional<Entry> literal = tree.find(uri);
    if (literal.isEmpty() && LocalTree.holds(source)) {
      literal = tree.find(percentDecoded(uri));
    }
    if (literal.isPresent() && !literal.get().isFolder()) {
      Entry file = tree.canonical(literal.get());
      return named(file).stream().map(taken -> new Match(file, List.of(taken), true)).toList();
    } else if (literal.isEmpty()
        && LocalTree.holds(uri)
        && source.indexOf(LocalTree.UNDECODED) >= 0) {
      throw LocalTree.undecodable(source);
    }
    Predicate<String> wanted =
        name -> {
          TableFolders.refuseLog(source, name);
          return leftOut.mayHoldData(name);
        };
    // A glob such as *.tmp asks for those files.
    boolean takesUnfinished =
        literal.isEmpty() && SkippedFiles.saysUnfinished(uri.substring(uri.lastIndexOf('/') + 1));
    List<Match> matches = new ArrayList<>();
    List<SourceFile> unfiltered = new ArrayList<>();
    for (Entry found :
        literal.isPresent() ? List.of(literal.get()) : expand(tree, uri, source, wanted)) {
      Entry root = tree.canonical(found);
      List<SourceFile> files =
          root.isFolder() ? tree.filesUnder(root.file().uri(), wanted) : List.of(root.file());
      String toRoot =
          literal.isPresent() ? "" : found.file().uri().substring(Glob.fixedPart(uri).length());
      unfiltered.addAll(files);
      List<SourceFile> taken = new ArrayList<>();
      for (SourceFile file : files) {
        String below = toRoot + file.uri().substring(root.file().uri().length());
        List<String> path =
            filter.takesAll()
                ? List.of(file.name())
                : SkippedFiles.pathOf(StringUtils.stripStart(below, "/"));
        if (leftOut.takes(path, filter, takesUnfinished)) {
          taken.add(file.filteredBy(filter.within(path)));
        }
      }
      matches.add(new Match(root, taken, false));
    }
    TableFolders.refuseAround(
        tree, source, matches.stream().flatMap(match -> match.files().stream()).toList());
    List<Match> withData = withoutDumpMetadata(matches, unfiltered);
    if (withData.isEmpty()) {
      whenEmpty.accept(source, matches.isEmpty() ? "no file matches it" : "it holds no data file");
    }
    return withData;
  }

  /** A file that is named may be an archive, and then the includes may be meant for its members. */
  private Optional<SourceFile> named(Entry entry) {
    SourceFile file = entry.file();
    List<String> path = List.of(file.name());
    FileName name = FileName.parse(file.name());
    if ((name.told().isPresent() && !name.isTar())
        || filter.including(path).findAny().isPresent()) {
      return Optional.of(file.filteredBy(filter.within(List.of())))
          .filter(any -> leftOut.takes(path, filter, true));
    }
    return Optional.of(file.filteredBy(filter)).filter(any -> !leftOut.isExcluded(path, filter));
  }

  private static List<Entry> expand(
      FileTree tree, String uri, String source, Predicate<String> wanted) throws IOException {
    try {
      return Glob.expand(tree, uri, wanted);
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

  private List<Match> withoutDumpMetadata(List<Match> matches, List<SourceFile> unfiltered) {
    if (unfiltered.stream().noneMatch(file -> DumpFolders.mayBeMetadata(file.uri()))) {
      return matches.stream().filter(match -> !match.files().isEmpty()).toList();
    }
    DumpFolders dump = new DumpFolders();
    unfiltered.forEach(file -> dump.add(file.uri()));
    Predicate<SourceFile> isData =
        file -> !dump.isMetadata(file.uri()) && !(filling && leftOut.awaitsBson(file.name()));
    return matches.stream()
        .map(
            match -> new Match(match.root(), match.files().stream().filter(isData).toList(), false))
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
