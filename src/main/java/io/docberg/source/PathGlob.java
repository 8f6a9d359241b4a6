package io.docberg.source;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobPattern;

/**
 * A glob for a file's name or, if it has a slash, for its path or that of a folder above it. The
 * syntax is that of a source.
 */
public final class PathGlob implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final GlobPattern ANY_DEPTH = new GlobPattern("*");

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
                .map(segment -> segment.equals("**") ? ANY_DEPTH : new GlobPattern(segment))
                .toList());
      }
    } catch (IOException | RuntimeException malformed) {
      throw new IllegalArgumentException("a glob, such as *.json.gz or 2026/**", malformed);
    }
    if (alternatives.stream().anyMatch(List::isEmpty)) {
      throw new IllegalArgumentException("a glob, such as *.json.gz or 2026/**");
    }
  }

  /** Whether it matches a name that has no folder. */
  public boolean matches(String name) {
    return matches(List.of(name));
  }

  boolean matches(List<String> path) {
    List<String> judged = text.contains("/") ? path : path.subList(path.size() - 1, path.size());
    return alternatives.stream().anyMatch(segments -> begins(judged, segments));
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
