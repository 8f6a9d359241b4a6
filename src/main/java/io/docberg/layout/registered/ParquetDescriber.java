package io.docberg.layout.registered;

import com.google.common.collect.Maps;
import io.docberg.error.DocbergException;
import io.docberg.records.columnar.ParquetFooter;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/**
 * Describes Parquet files as data files of a table, from their footers, within a task.
 *
 * @param names tells the columns of files that have no field ids
 */
public record ParquetDescriber(Storage storage, Table table, NameMapping names)
    implements Tasks.Work<List<SourceFile>, List<DataFile>> {

  @Override
  public List<DataFile> run(List<SourceFile> files) throws IOException {
    List<DataFile> adopted = new ArrayList<>();
    try (storage) {
      for (SourceFile file : files) {
        Tasks.stopIfCancelled();
        ParquetFooter footer =
            ParquetFooter.read(storage.fileSystem(file.path()), file.path(), file.size());
        FilePartition partition = new FilePartition(file, table.spec());
        SchemaCheck columns =
            new SchemaCheck(file, footer, table.schema(), partition.folderColumns());
        partition.checkFolders(columns);
        if (footer.metadata().getBlocks().stream().anyMatch(group -> group.getRowCount() > 0)) {
          adopted.add(describe(file, footer, columns, partition));
        }
        file.requireUnchanged(storage);
      }
    }
    return adopted;
  }

  private DataFile describe(
      SourceFile file, ParquetFooter footer, SchemaCheck columns, FilePartition partition) {
    MetricsConfig whole =
        MetricsConfig.from(
            Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), table.schema(), null);
    Metrics proof = metrics(file, whole, columns);
    columns.checkNulls(proof.nullValueCounts());
    return DataFiles.builder(table.spec())
        .withPath(file.uri())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.size())
        .withMetrics(metrics(file, MetricsConfig.forTable(table), columns))
        .withPartition(partition.find(columns, proof))
        .withSplitOffsets(
            footer.metadata().getBlocks().stream()
                .map(BlockMetaData::getStartingPos)
                .sorted()
                .toList())
        .build();
  }

  /** Read as queries will read the file, which proves that they can. */
  private Metrics metrics(SourceFile file, MetricsConfig config, SchemaCheck columns) {
    Metrics metrics;
    try {
      InputFile input = table.io().newInputFile(file.uri());
      if (input.getLength() != file.size()) {
        throw new IOException("it finds another file at that path");
      }
      metrics = ParquetUtil.fileMetrics(input, config, names);
    } catch (IOException | RuntimeException e) {
      throw DocbergException.other(
          e,
          "Cannot register %s: the table cannot read it with its own storage settings (%s). Use load, which copies the rows.",
          file.displayName(),
          DocbergException.rootCause(e));
    }
    Predicate<Integer> inMicroseconds = id -> !columns.millisecondColumns().contains(id);
    return new Metrics(
        metrics.recordCount(),
        metrics.columnSizes(),
        metrics.valueCounts(),
        metrics.nullValueCounts(),
        metrics.nanValueCounts(),
        new HashMap<>(Maps.filterKeys(metrics.lowerBounds(), inMicroseconds::test)),
        new HashMap<>(Maps.filterKeys(metrics.upperBounds(), inMicroseconds::test)));
  }
}
