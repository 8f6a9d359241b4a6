package io.docberg.source.list;

import io.docberg.source.FileTree;
import io.docberg.source.FileTree.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;

/**
 * Expands Hadoop's glob syntax, and {@code **} for any depth, one segment at a time. Hadoop's own
 * globber fails on a name with a colon and cannot take {@code x[1]} literally.
 */
final class Glob {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{\\\\]");

  private final FileTree tree;
  private final Predicate<String> wanted;
  private final List<Entry> matches = new ArrayList<>();

  private Glob(FileTree tree, Predicate<String> wanted) {
    this.wanted = wanted;
    this.tree = tree;
  }

  /** The matches. A wildcard stands only for names that are wanted. */
  static List<Entry> expand(FileTree tree, String uri, Predicate<String> wanted)
      throws IOException {
    Glob glob = new Glob(tree, wanted);
    if (WILDCARD.matcher(uri).find()) {
      for (String pattern : GlobExpander.expand(uri)) {
        String base = fixedPart(pattern);
        Optional<Entry> start = tree.find(base);
        if (start.isPresent()) {
          glob.match(start.get(), List.of(pattern.substring(base.length()).split("/+", 0)));
        }
      }
    }
    return glob.matches;
  }

  /** The folder above the first wildcard, with its closing slash. */
  static String fixedPart(String pattern) {
    Matcher wildcard = WILDCARD.matcher(pattern);
    return FileTree.parent(wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern);
  }

  private void match(Entry entry, List<String> segments) throws IOException {
    if (segments.isEmpty()) {
      matches.add(entry);
      return;
    }
    if (!entry.isFolder()) {
      return;
    }
    String folder = entry.file().uri();
    String segment = segments.get(0);
    List<String> rest = segments.subList(1, segments.size());
    if (segment.equals("**") && !rest.isEmpty()) {
      match(entry, rest);
      for (Entry child : tree.children(folder, wanted)) {
        match(child, segments);
      }
      return;
    }
    Optional<Entry> literal = tree.find(FileTree.child(folder, segment));
    if (literal.isPresent()) {
      match(literal.get(), rest);
    } else if (WILDCARD.matcher(segment).find()) {
      GlobPattern pattern = new GlobPattern(segment);
      for (Entry child :
          tree.children(folder, name -> pattern.matches(name) && wanted.test(name))) {
        match(child, rest);
      }
    }
  }
}
