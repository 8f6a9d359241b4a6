package io.docberg.source;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/**
 * Which of a source's files the user wants. With no includes, all that are not excluded.
 *
 * @param above the path, under its source, of the archive whose members are filtered
 */
public record FileFilter(List<PathGlob> includes, List<PathGlob> excludes, List<String> above)
    implements Serializable {
  public static final FileFilter ALL = new FileFilter(List.of(), List.of());

  public FileFilter(List<PathGlob> includes, List<PathGlob> excludes) {
    this(List.copyOf(includes), List.copyOf(excludes), List.of());
  }

  public boolean takesAll() {
    return includes.isEmpty() && excludes.isEmpty();
  }

  public boolean isExcluded(List<String> path) {
    List<String> whole = ListUtils.union(above, path);
    return excludes.stream().anyMatch(glob -> glob.matches(whole));
  }

  /** The includes that match. */
  public Stream<PathGlob> including(List<String> path) {
    return includes.stream().filter(glob -> glob.matches(path));
  }

  /** For the members of a file that was itself included, should it be an archive. */
  public FileFilter within(List<String> path) {
    return excludes.isEmpty()
        ? ALL
        : new FileFilter(List.of(), excludes, ListUtils.union(above, path));
  }
}
