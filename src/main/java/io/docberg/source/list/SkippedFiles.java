package io.docberg.source.list;

import io.docberg.source.FileFilter;
import io.docberg.source.archive.Unpacked;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Tells data from what lies beside it, in folders and archives alike, and counts what it leaves out
 * but for markers. A file that the user names is never asked about.
 */
public final class SkippedFiles {
  private static final Pattern MARKER =
      Pattern.compile(
          "_SUCCESS|_temporary|_metadata|_common_metadata|_spark_metadata|_delta_log"
              + "|_(started|committed)(_.*)?|.*_\\$folder\\$|__MACOSX|Thumbs\\.db|desktop\\.ini"
              + "|\\.DS_Store|\\._.*|\\..*\\.crc|\\.(git)?keep"
              // What a DynamoDB export holds beside its data folder.
              + "|manifest-(summary|files)\\.(json|md5|checksum)");

  private static final Pattern UNFINISHED =
      Pattern.compile("\\.((tmp|part|crdownload|_COPYING_)$|inprogress)", Pattern.CASE_INSENSITIVE);

  private static final Pattern ASKED =
      Pattern.compile(
          "[.{,*]((tmp|part|crdownload|_COPYING_)($|[,}*])|inprogress)", Pattern.CASE_INSENSITIVE);

  private record Omitted(int count, String example) {}

  private final Map<String, Omitted> byReason = new TreeMap<>();

  public static boolean saysUnfinished(String name) {
    return UNFINISHED.matcher(name).find();
  }

  /** Whether a file or folder of this name may hold data. */
  public boolean mayHoldData(String name) {
    if (MARKER.matcher(name).matches()) {
      return false;
    } else if (name.startsWith(".")) {
      add("hidden", name);
      return false;
    }
    return true;
  }

  /** Whether a file's name lacks the marks of one that is still being written. */
  boolean isFinished(String name) {
    boolean unfinished = saysUnfinished(name);
    if (unfinished) {
      add("still being written", name);
    }
    return !unfinished;
  }

  /**
   * Whether a file is wanted and finished. A glob asks for unfinished files only by their mark, so
   * that {@code events*} does not load a file before its rename and again after.
   *
   * @param path the names that lead to it from its source
   */
  boolean takes(List<String> path, FileFilter filter, boolean takesUnfinished) {
    String name = path.get(path.size() - 1);
    if (filter.takesAll()) {
      return takesUnfinished || isFinished(name);
    } else if (isExcluded(path, filter)) {
      return false;
    } else if (!filter.includes().isEmpty() && filter.including(path).findAny().isEmpty()) {
      add("not included", name);
      return false;
    }
    return takesUnfinished
        || filter.including(path).anyMatch(glob -> ASKED.matcher(glob.toString()).find())
        || isFinished(name);
  }

  /** The same for a member of an archive, named as {@link Unpacked} names it. */
  public boolean takesMember(String member, FileFilter filter) {
    int inner = member.lastIndexOf(Unpacked.INSIDE);
    return inner < 0
        ? takes(pathOf(member), filter, false)
        : takes(
            pathOf(member.substring(inner + Unpacked.INSIDE.length())),
            filter.within(pathOf(member.substring(0, inner).replace(Unpacked.INSIDE, "/"))),
            false);
  }

  boolean isExcluded(List<String> path, FileFilter filter) {
    boolean excluded = filter.isExcluded(path);
    if (excluded) {
      add("excluded", path.get(path.size() - 1));
    }
    return excluded;
  }

  static List<String> pathOf(String relative) {
    return List.of(relative.split("/", -1));
  }

  /** Whether a file has the name of mongodump's metadata, which it writes before the documents. */
  boolean awaitsBson(String name) {
    boolean early = DumpFolders.describesCollection(name);
    if (early) {
      add("named like mongodump's metadata", name);
    }
    return early;
  }

  public void addLink(String name) {
    add("linked", name);
  }

  private void add(String reason, String name) {
    byReason.merge(
        reason,
        new Omitted(1, name),
        (first, next) -> new Omitted(first.count() + 1, first.example()));
  }

  /** One line on what was left out, if anything was. {@code where} follows the count. */
  public Optional<String> line(String where) {
    int total = byReason.values().stream().mapToInt(Omitted::count).sum();
    if (total == 0) {
      return Optional.empty();
    }
    List<String> reasons = new ArrayList<>();
    byReason.forEach(
        (reason, tally) ->
            reasons.add(
                String.format(
                    Locale.ROOT,
                    "%,d %s (%s%s)",
                    tally.count(),
                    reason,
                    tally.example(),
                    tally.count() > 1 ? ", ..." : "")));
    return Optional.of(
        String.format(
            Locale.ROOT,
            "Left out %,d %s%s: %s.",
            total,
            total == 1 ? "file" : "files",
            where,
            String.join(", ", reasons)));
  }
}
