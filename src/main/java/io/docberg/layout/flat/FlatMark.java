package io.docberg.layout.flat;

import io.docberg.table.TableName;
import io.docberg.table.rules.StoredKeys;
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
        .containsAll(
            List.of(
                StoredKeys.FLAT_RUN,
                StoredKeys.FLAT_SOURCE,
                StoredKeys.FLAT_SOURCE_UUID,
                StoredKeys.FLAT_SOURCE_SNAPSHOT,
                StoredKeys.FLAT_MAX_DEPTH))) {
      return Optional.empty();
    }
    UnaryOperator<String> value = key -> Objects.requireNonNull(properties.get(key));
    return Optional.of(
        new FlatMark(
            value.apply(StoredKeys.FLAT_RUN),
            value.apply(StoredKeys.FLAT_SOURCE),
            value.apply(StoredKeys.FLAT_SOURCE_UUID),
            Optional.of(value.apply(StoredKeys.FLAT_SOURCE_SNAPSHOT))
                .filter(id -> !id.equals(NO_SNAPSHOT))
                .map(Long::valueOf),
            Integer.parseInt(value.apply(StoredKeys.FLAT_MAX_DEPTH))));
  }

  Map<String, String> properties() {
    return Map.of(
        StoredKeys.FLAT_RUN, run,
        StoredKeys.FLAT_SOURCE, sourceName,
        StoredKeys.FLAT_SOURCE_UUID, sourceUuid,
        StoredKeys.FLAT_SOURCE_SNAPSHOT, sourceSnapshot.map(String::valueOf).orElse(NO_SNAPSHOT),
        StoredKeys.FLAT_MAX_DEPTH, Integer.toString(maxDepth));
  }

  /** A source stays the same when it is renamed, or made anew under its name. */
  boolean hasSourceOf(FlatMark other) {
    return sourceUuid.equals(other.sourceUuid) || sourceName.equalsIgnoreCase(other.sourceName);
  }
}
