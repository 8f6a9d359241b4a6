package io.docberg.source;

import java.util.List;

/** What a file holds once it is decompressed. */
public enum FileFormat {
  JSON("json", "ndjson", "jsonl", "geojson"),
  BSON("bson"),
  CSV("csv", "tsv"),
  PARQUET("parquet"),
  ORC("orc"),
  AVRO("avro");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> extensions;

  FileFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  /** The format that the file's extension names, beneath any codec suffix; else JSON. */
  public static FileFormat of(SourceFile file) {
    return FileName.parse(file.name()).format();
  }

  /** Whether records are documents of any shape, rather than rows with the same columns. */
  public boolean holdsDocuments() {
    return this == JSON || this == BSON;
  }

  /** Whether the format has its own compression and is read by position, not as a stream. */
  public boolean isColumnar() {
    return this == PARQUET || this == ORC;
  }

  /** Whether a file says what types its columns have. */
  public boolean declaresTypes() {
    return isColumnar() || this == AVRO;
  }
}
