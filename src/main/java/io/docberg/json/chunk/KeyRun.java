package io.docberg.json.chunk;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Some of the keys that one chunk holds of an object that may repeat a key. If the object is cut,
 * the repeat can be any number of chunks away.
 *
 * @param group is the same for all runs that could hold the same key of the same object
 */
public record KeyRun(String group, String parentId, int chunkIndex, List<KeyAt> members)
    implements Serializable {

  /** A key at an offset, which is {@code continued} if its value began in an earlier chunk. */
  record KeyAt(String key, int offset, boolean continued) implements Serializable {}

  /** A member that a later one with the same key replaces. */
  public record Superseded(String parentId, int chunkIndex, int offset) implements Serializable {}

  /** Finds the superseded members among all the runs of one group. */
  public static List<Superseded> superseded(List<KeyRun> group) {
    List<KeyRun> runs = new ArrayList<>(group);
    runs.sort(
        Comparator.comparingInt(KeyRun::chunkIndex)
            .thenComparingInt(run -> run.members.get(0).offset));
    Map<String, List<Superseded>> latest = new HashMap<>();
    List<Superseded> superseded = new ArrayList<>();
    for (KeyRun run : runs) {
      for (KeyAt member : run.members) {
        List<Superseded> parts = latest.computeIfAbsent(member.key, key -> new ArrayList<>(1));
        if (!member.continued) {
          superseded.addAll(parts);
          parts.clear();
        }
        parts.add(new Superseded(run.parentId, run.chunkIndex, member.offset));
      }
    }
    return superseded;
  }
}
