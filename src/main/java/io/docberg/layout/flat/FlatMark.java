package io.docberg.layout.flat;

import io.docberg.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * What a run notes in the properties of every table that it commits, for the next to go on from.
 *
 * @param sourceSnapshot absent if the source had none
 */
public record FlatMark(
    String run, String sourceName, String sourceUuid, Optional<Long> sourceSnapshot, int maxDepth) {
  /** In a snapshot's summary, the run that made it. */
  public static final String RUN_OF_SNAPSHOT = "docberg.flatten_id";

  private static final String RUN = "docberg.flat-run";
  private static final String SOURCE = "docberg.flat-source";
  private static final String SOURCE_UUID = "docberg.flat-source-uuid";
  private static final String SOURCE_SNAPSHOT = "docberg.flat-source-snapshot";
  private static final String MAX_DEPTH = "docberg.flat-max-depth";
  private static final String NO_SNAPSHOT = "none";

  public static FlatMark ofNewRun(TableName name, SourceTable source, int maxDepth) {
    return new FlatMark(
        UUID.randomUUID().toString(),
        name.toString(),
        String.valueOf(source.version().metadata().uuid()),
        source.version().snapshotId(),
        maxDepth);
  }

  /** The first release left none. */
  public static Optional<FlatMark> of(Map<String, String> properties) {
    if (!properties
        .keySet()
        .containsAll(List.of(RUN, SOURCE, SOURCE_UUID, SOURCE_SNAPSHOT, MAX_DEPTH))) {
      return Optional.empty();
    }
    UnaryOperator<String> value = key -> Objects.requireNonNull(properties.get(key));
    return Optional.of(
        new FlatMark(
            value.apply(RUN),
            value.apply(SOURCE),
            value.apply(SOURCE_UUID),
            Optional.of(value.apply(SOURCE_SNAPSHOT))
                .filter(id -> !id.equals(NO_SNAPSHOT))
                .map(Long::valueOf),
            Integer.parseInt(value.apply(MAX_DEPTH))));
  }

  Map<String, String> properties() {
    return Map.of(
        RUN, run,
        SOURCE, sourceName,
        SOURCE_UUID, sourceUuid,
        SOURCE_SNAPSHOT, sourceSnapshot.map(String::valueOf).orElse(NO_SNAPSHOT),
        MAX_DEPTH, Integer.toString(maxDepth));
  }

  /** A source stays the same when it is renamed, or made anew under its name. */
  boolean hasSourceOf(FlatMark other) {
    return sourceUuid.equals(other.sourceUuid) || sourceName.equalsIgnoreCase(other.sourceName);
  }
}
