package io.docberg.source;

import io.docberg.source.FileTree.Entry;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;

/**
 * A glob for a file's name or, if it has a slash, for its path or that of a folder above it. The
 * syntax is Hadoop's, with {@code **} for any depth. Sources, filters and the names of datasets all
 * use it.
 */
public final class PathGlob implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final GlobPattern ANY_DEPTH = new GlobPattern("*");
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{\\\\]");
  private static final Pattern WHOLE_WILDCARD = Pattern.compile("[*?]|\\[[^]]*]|\\{[^}]*}");
  private static final String EXPECTED = "a glob, such as *.json.gz or 2026/**";

  private final String text;
  private final transient List<List<GlobPattern>> alternatives = new ArrayList<>();

  /** Throws an {@link IllegalArgumentException} that says what was expected. */
  public PathGlob(String text) {
    this.text = text;
    try {
      for (String pattern : GlobExpander.expand(text)) {
        alternatives.add(
            Stream.of(pattern.split("/", -1))
                .filter(segment -> !segment.isEmpty() && !segment.equals("."))
                .map(PathGlob::compile)
                .toList());
      }
    } catch (IOException | RuntimeException malformed) {
      throw new IllegalArgumentException(EXPECTED, malformed);
    }
    if (alternatives.stream().anyMatch(List::isEmpty)) {
      throw new IllegalArgumentException(EXPECTED);
    }
  }

  /** How many of its characters are no part of a wildcard. */
  public int fixedLength() {
    return WHOLE_WILDCARD.matcher(text).replaceAll("").length();
  }

  /** Whether it matches a name that has no folder. */
  public boolean matches(String name) {
    return matches(List.of(name));
  }

  boolean matches(List<String> path) {
    List<String> compared = text.contains("/") ? path : path.subList(path.size() - 1, path.size());
    return alternatives.stream().anyMatch(segments -> begins(compared, segments));
  }

  private static boolean begins(List<String> path, List<GlobPattern> segments) {
    if (segments.isEmpty() || path.isEmpty()) {
      return segments.isEmpty();
    }
    List<String> below = path.subList(1, path.size());
    List<GlobPattern> rest = segments.subList(1, segments.size());
    return (segments.get(0) == ANY_DEPTH && !rest.isEmpty())
        ? begins(path, rest) || begins(below, segments)
        : segments.get(0).matches(path.get(0)) && begins(below, rest);
  }

  /**
   * What a URI with wildcards matches in a tree. Hadoop's own globber fails on a name with a colon
   * and cannot take {@code x[1]} literally.
   *
   * @param wanted the names that a wildcard may stand for
   */
  public static List<Entry> expand(FileTree tree, String uri, Predicate<String> wanted)
      throws IOException {
    List<Entry> matches = new ArrayList<>();
    for (String pattern :
        WILDCARD.matcher(uri).find() ? GlobExpander.expand(uri) : List.<String>of()) {
      String base = fixedPart(pattern);
      Optional<Entry> start = tree.find(base);
      if (start.isPresent()) {
        walk(
            tree,
            start.get(),
            List.of(pattern.substring(base.length()).split("/+", 0)),
            wanted,
            matches);
      }
    }
    return matches;
  }

  /** The folder above the first wildcard, with its closing slash. */
  public static String fixedPart(String pattern) {
    Matcher wildcard = WILDCARD.matcher(pattern);
    return FileTree.parent(wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern);
  }

  private static void walk(
      FileTree tree,
      Entry entry,
      List<String> segments,
      Predicate<String> wanted,
      List<Entry> matches)
      throws IOException {
    if (segments.isEmpty()) {
      matches.add(entry);
      return;
    } else if (!entry.isFolder()) {
      return;
    }
    String folder = entry.file().uri();
    String segment = segments.get(0);
    List<String> rest = segments.subList(1, segments.size());
    if (segment.equals("**") && !rest.isEmpty()) {
      walk(tree, entry, rest, wanted, matches);
      for (Entry child : tree.children(folder, wanted)) {
        walk(tree, child, segments, wanted, matches);
      }
      return;
    }
    Optional<Entry> literal = tree.find(FileTree.child(folder, segment));
    if (literal.isPresent()) {
      walk(tree, literal.get(), rest, wanted, matches);
    } else if (WILDCARD.matcher(segment).find()) {
      Predicate<String> matching = compile(segment)::matches;
      for (Entry child : tree.children(folder, matching.and(wanted))) {
        walk(tree, child, rest, wanted, matches);
      }
    }
  }

  private static GlobPattern compile(String segment) {
    try {
      return segment.equals("**") ? ANY_DEPTH : new GlobPattern(segment);
    } catch (RuntimeException malformed) {
      // Hadoop's own exception has a class that its client jar relocates.
      throw new PatternSyntaxException(EXPECTED, segment, -1);
    }
  }

  /** Rebuilds the patterns after deserializing. */
  private Object readResolve() {
    return new PathGlob(text);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PathGlob glob && text.equals(glob.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
