package io.docberg.source;

import java.util.Optional;
import java.util.regex.Pattern;

/** What a file holds once it is decompressed. */
public enum FileFormat {
  JSON,
  BSON,
  CSV,
  PARQUET,
  ORC,
  AVRO;

  /** The second marks a file whose footer is encrypted. */
  private static final Pattern PARQUET_MAGIC = Pattern.compile("504152(31|45)");

  private static final Pattern ORC_MAGIC = Pattern.compile("4f5243");
  private static final Pattern AVRO_MAGIC = Pattern.compile("4f626a01");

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

  /** The format whose magic number begins a stream that is named as being in another. */
  public static Optional<FileFormat> shownBy(FileHeader head, FileFormat named) {
    if (named == BSON) {
      return Optional.empty(); // A document's length can look like anything.
    } else if (head.shows(AVRO_MAGIC)) {
      return Optional.of(AVRO);
    } else if (head.shows(PARQUET_MAGIC) || head.shows(ORC_MAGIC)) {
      // A CSV header may begin with those letters too.
      return Optional.of(head.shows(ORC_MAGIC) ? ORC : PARQUET).filter(shown -> head.isBinary());
    }
    return Optional.empty();
  }
}
