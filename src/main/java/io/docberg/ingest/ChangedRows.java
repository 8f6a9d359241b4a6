package io.docberg.ingest;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.layout.Lineage;
import io.docberg.source.MemberName;
import io.docberg.source.SourceFile;
import io.docberg.table.TableVersion;
import io.docberg.table.merge.Overwrite;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SerializableSupplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds, by their lineage, the rows that earlier versions of some files gave. */
final class ChangedRows {
  private ChangedRows() {}

  static Overwrite.MatchedRows find(
      SparkSession spark, TableVersion table, List<SourceFile> changed) {
    Schema stored = table.table().schema();
    if (!Lineage.isIn(table.table().properties())
        || stored.findField(Lineage.SOURCE_FILE) == null) {
      throw unknown(changed.get(0));
    }
    Schema column = stored.select(Lineage.SOURCE_FILE);
    // Lineage that was added later is null in the rows before it.
    List<FileScanTask> older = table.files(Expressions.isNull(Lineage.SOURCE_FILE));
    if (Overwrite.find(spark, table, older, column, () -> row -> row.isNullAt(0)).live() > 0) {
      for (SourceFile file : changed) {
        if (Overwrite.find(spark, table, table.files(), column, from(List.of(file))).live() == 0) {
          throw unknown(file);
        }
      }
    }
    return Overwrite.find(spark, table, table.files(), column, from(changed));
  }

  /** Rows of one file lie together, so most repeat the answer for the row before. */
  private static SerializableSupplier<Predicate<InternalRow>> from(List<SourceFile> files) {
    Set<String> uris = files.stream().map(SourceFile::uri).collect(Collectors.toSet());
    return () ->
        new Predicate<>() {
          private UTF8String last = UTF8String.EMPTY_UTF8;
          private boolean matched;

          @Override
          public boolean test(InternalRow row) {
            UTF8String origin = row.isNullAt(0) ? UTF8String.EMPTY_UTF8 : row.getUTF8String(0);
            if (!origin.equals(last)) {
              last = origin.copy();
              matched = MemberName.holdersOf(origin.toString()).stream().anyMatch(uris::contains);
            }
            return matched;
          }
        };
  }

  private static DocbergException unknown(SourceFile file) {
    return DocbergException.data(
        "Cannot replace the rows of %s: it has changed, but was loaded without %s, so its rows are not known. Load every file again with %s, or use %s.",
        file.displayName(),
        Message.option("lineage"),
        Message.option("action", "overwrite"),
        Message.option("changed-files", "skip"));
  }
}
