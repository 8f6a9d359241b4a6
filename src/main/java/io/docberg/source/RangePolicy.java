package io.docberg.source;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a read allows the planner to do.
 *
 * @param rangeSize the stored bytes of a range, if the user forces them
 * @param jsonCuts which JSON files may be read in several ranges
 * @param format the format of every file, if the user overrides their extensions
 */
public record RangePolicy(OptionalLong rangeSize, JsonCuts jsonCuts, Optional<FileFormat> format) {
  /** Which JSON files may be cut between records. */
  public enum JsonCuts {
    /** None: the reader needs each file from its first byte. */
    NEVER,
    /** Those that begin with an object; a leading bracket may open one array of all the records. */
    OBJECTS,
    /** Also those that begin with a bracket, because the file is known to hold lines. */
    OBJECTS_AND_ARRAYS
  }

  public FileFormat formatOf(SourceFile file) {
    return format.orElseGet(() -> FileFormat.of(file));
  }
}
