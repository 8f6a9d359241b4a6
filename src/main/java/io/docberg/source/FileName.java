package io.docberg.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A file's name taken apart: {@code Patient.003.ndjson.gz} is the stem {@code Patient}, the
 * numbering {@code .003}, JSON and the wrapping {@code gz}.
 *
 * @param told the format, if a suffix names one
 * @param wrappings the suffixes of codecs and archives, from the last
 */
public record FileName(
    String stem, String numbering, Optional<FileFormat> told, List<String> wrappings) {
  private static final Set<String> TAR_SUFFIXES =
      Set.of("tar", "tgz", "tbz", "tbz2", "txz", "tzst");

  /** These are no part of a stem, wherever they stand. */
  private static final Set<String> COMMON_SUFFIXES =
      Set.of("gz", "gzip", "bgz", "zst", "zstd", "bz2", "bzip2", "xz", "zip");

  /** These count only after the format's suffix, since {@code a.snappy.parquet} is not wrapped. */
  private static final Set<String> OUTER_SUFFIXES =
      Set.of("snappy", "sz", "lz4", "deflate", "zlib", "zz");

  private static final Map<String, FileFormat> FORMAT_SUFFIXES =
      Map.of(
          "json",
          FileFormat.JSON,
          "ndjson",
          FileFormat.JSON,
          "jsonl",
          FileFormat.JSON,
          "geojson",
          FileFormat.JSON,
          "bson",
          FileFormat.BSON,
          "csv",
          FileFormat.CSV,
          "tsv",
          FileFormat.CSV,
          "parquet",
          FileFormat.PARQUET,
          "orc",
          FileFormat.ORC,
          "avro",
          FileFormat.AVRO);

  public static FileName parse(String name) {
    String stem = name;
    String numbering = "";
    FileFormat format = null;
    List<String> wrappings = new ArrayList<>();
    for (int dot = stem.lastIndexOf('.'); dot > 0; dot = stem.lastIndexOf('.')) {
      String suffix = stem.substring(dot + 1).toLowerCase(Locale.ROOT);
      if (COMMON_SUFFIXES.contains(suffix)
          || (format == null
              && (OUTER_SUFFIXES.contains(suffix) || TAR_SUFFIXES.contains(suffix)))) {
        wrappings.add(suffix);
      } else if (format == null && FORMAT_SUFFIXES.containsKey(suffix)) {
        format = FORMAT_SUFFIXES.get(suffix);
      } else if (suffix.matches("[0-9]+")) {
        numbering = "." + suffix + numbering;
      } else {
        break;
      }
      stem = stem.substring(0, dot);
    }
    return new FileName(stem, numbering, Optional.ofNullable(format), wrappings);
  }

  public FileFormat format() {
    return told.orElse(FileFormat.JSON);
  }

  public boolean compressed() {
    return !wrappings.isEmpty();
  }

  public boolean isTar() {
    return wrappings.stream().anyMatch(TAR_SUFFIXES::contains);
  }

  /** Whether the name says so, or leaves it open. */
  public boolean mayBeArchive() {
    return told.isEmpty() || isTar() || wrappings.contains("zip");
  }

  /** Whether the name says that the file's stored bytes are in its format. */
  public boolean isPlain() {
    return told.isPresent() && !compressed();
  }
}
