package io.docberg.source;

import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A file's name taken apart: {@code Patient.003.ndjson.gz} is the stem {@code Patient}, the
 * numbering {@code .003}, JSON and compressed.
 */
record FileName(String stem, String numbering, FileFormat format, boolean compressed) {
  private static final Set<String> CODEC_SUFFIXES =
      Set.of("gz", "gzip", "bgz", "zst", "zstd", "bz2", "bzip2", "xz", "zip");
  private static final Map<String, FileFormat> FORMAT_SUFFIXES =
      Map.of(
          "json", FileFormat.JSON,
          "ndjson", FileFormat.JSON,
          "jsonl", FileFormat.JSON,
          "geojson", FileFormat.JSON,
          "bson", FileFormat.BSON,
          "csv", FileFormat.CSV,
          "tsv", FileFormat.CSV,
          "parquet", FileFormat.PARQUET,
          "orc", FileFormat.ORC);

  static FileName parse(String name) {
    String stem = name;
    String numbering = "";
    FileFormat format = null;
    boolean compressed = false;
    for (int dot = stem.lastIndexOf('.'); dot > 0; dot = stem.lastIndexOf('.')) {
      String suffix = stem.substring(dot + 1).toLowerCase(Locale.ROOT);
      if (CODEC_SUFFIXES.contains(suffix)) {
        compressed = true;
      } else if (format == null && FORMAT_SUFFIXES.containsKey(suffix)) {
        format = FORMAT_SUFFIXES.get(suffix);
      } else if (suffix.matches("[0-9]+")) {
        numbering = "." + suffix + numbering;
      } else {
        break;
      }
      stem = stem.substring(0, dot);
    }
    return new FileName(stem, numbering, format == null ? FileFormat.JSON : format, compressed);
  }
}
