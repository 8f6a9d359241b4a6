package io.docberg.records.columnar;

import io.docberg.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/**
 * A column's value in the name of a folder. Spark and Hive write a partitioned dataset as {@code
 * region=eu/part-0.parquet}, and leave the column out of the file.
 *
 * @param value the text, or nothing for null
 */
public record FolderValue(String column, Optional<String> value) {
  /** Those of the folders directly above a file, outermost first. */
  public static List<FolderValue> of(SourceFile file) {
    List<FolderValue> values = new ArrayList<>();
    String[] segments = file.uri().split("/", -1);
    for (int i = segments.length - 2; i >= 0 && segments[i].indexOf('=') > 0; i--) {
      String[] sides = segments[i].split("=", 2);
      Optional<String> value =
          Optional.of(ExternalCatalogUtils.unescapePathName(sides[1]))
              .filter(text -> !text.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME()));
      values.add(0, new FolderValue(ExternalCatalogUtils.unescapePathName(sides[0]), value));
    }
    return values;
  }
}
