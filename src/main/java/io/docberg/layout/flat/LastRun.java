package io.docberg.layout.flat;

import io.docberg.json.shape.NamedColumn;
import io.docberg.json.shape.PreviousSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What earlier runs left of a family, as a new run finds it. */
public final class LastRun {
  private final FlatFamily family;
  private final Map<String, FlatMember> members = new TreeMap<>();
  private final FlatMark next;
  private final PreviousSchema previous;

  public LastRun(FlatFamily family, FlatMark next) {
    this.family = family;
    this.next = next;
    Map<String, String> suffixes = new HashMap<>();
    List<NamedColumn> columns = new ArrayList<>();
    for (FlatMember member : family.members()) {
      members.put(member.suffix(), member);
      if (member.mark().map(next::hasSourceOf).orElse(true)) {
        suffixes.putAll(member.suffixes());
        columns.addAll(member.columns());
      }
    }
    this.previous = new PreviousSchema(suffixes, columns, next.maxDepth());
  }

  /** The names and types to keep. Those of another source's tables are not among them. */
  public PreviousSchema previous() {
    return previous;
  }

  /** The root first. */
  public List<FlatMember> members() {
    return List.copyOf(members.values());
  }

  public Optional<FlatMember> member(String suffix) {
    return Optional.ofNullable(members.get(suffix));
  }

  public long highestRowId() {
    return members.values().stream().mapToLong(FlatMember::highestRowId).max().orElse(0);
  }

  /**
   * The source's snapshot whose documents the tables hold, unless there is a {@link
   * #rebuildReason}.
   */
  public Optional<Long> sourceSnapshot() {
    return member("").flatMap(FlatMember::mark).flatMap(FlatMark::sourceSnapshot);
  }

  /** Why the tables cannot be brought up to date by the source's changes alone. */
  public Optional<String> rebuildReason(SourceTable source) {
    List<Optional<FlatMark>> marks =
        members.values().stream().map(FlatMember::mark).distinct().toList();
    if (marks.size() != 1) {
      return Optional.of("an earlier run has not committed all its tables");
    }
    if (marks.get(0).isEmpty()) {
      return Optional.of("an older docberg made it, and did not note how far it had read");
    }
    FlatMark last = marks.get(0).get();
    return sourceMismatch(last, source).or(() -> tableMismatch(last));
  }

  private Optional<String> sourceMismatch(FlatMark last, SourceTable source) {
    if (!last.hasSourceOf(next)) {
      return Optional.of(
          "it was made from %s, whose names and types it does not keep"
              .formatted(last.sourceName()));
    } else if (!last.sourceUuid().equals(next.sourceUuid())) {
      return Optional.of(next.sourceName() + " was dropped and made anew");
    } else if (last.maxDepth() != next.maxDepth()) {
      return Optional.of("it was made with a maximum depth of " + last.maxDepth());
    }
    return last.sourceSnapshot()
        .filter(id -> source.table().snapshot(id) == null)
        .map(
            id ->
                "the snapshot of %s that it was made from has expired"
                    .formatted(next.sourceName()));
  }

  private Optional<String> tableMismatch(FlatMark last) {
    return Stream.concat(Stream.of(""), previous.applyingSuffixes().stream())
        .filter(suffix -> !members.containsKey(suffix))
        .map(suffix -> family.nameOf(suffix) + " is missing")
        .findFirst()
        .or(
            () ->
                members.values().stream()
                    .filter(member -> !member.isAsLeftBy(last))
                    .map(
                        member ->
                            member.name()
                                + " was changed since the last run, or that run's snapshot of it has expired")
                    .findFirst());
  }
}
