package io.docberg.table.io;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.encryption.EncryptionUtil;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Rows to delete from one data file, by position: never by equality, which not every engine reads.
 *
 * @param committed the file with its deletes so far; null if the table is about to gain it
 */
public record RowDeletion(
    DataFile file, @Nullable FileScanTask committed, Roaring64NavigableMap positions)
    implements Serializable {
  /** Whether one of a table's modes, such as {@code write.merge.mode}, is set to copy-on-write. */
  public static boolean isCopyOnWrite(Table table, String modeProperty) {
    return "copy-on-write".equalsIgnoreCase(table.properties().get(modeProperty));
  }

  /** The live rows of a file that pass a test. The reader's last column is the row's position. */
  public static RowDeletion find(TableReader reader, FileScanTask file, Predicate<InternalRow> test)
      throws IOException {
    int position = reader.columns().columns().size() - 1;
    Roaring64NavigableMap positions = new Roaring64NavigableMap();
    TableReader.forEach(
        CloseableIterable.filter(reader.read(file), test),
        (row, index) -> positions.addLong(row.getLong(position)));
    positions.runOptimize();
    return new RowDeletion(file.file(), file, positions);
  }

  /** Carries deletions out in Spark tasks. */
  public static Change writeAll(
      SparkSession spark, DataFileFactory factory, List<RowDeletion> all, boolean copyOnWrite) {
    return Change.ofEach(spark, all, deletion -> deletion.write(factory, copyOnWrite));
  }

  /**
   * Writes one delete file that replaces the data file's earlier ones. Where no row is left, or the
   * table wants no delete files, the data file goes, and its other rows are written anew.
   */
  public Change write(DataFileFactory factory, boolean copyOnWrite) throws IOException {
    Table table = factory.table();
    List<DeleteFile> earlier = committed == null ? List.of() : committed.deletes();
    List<DeleteFile> byPosition =
        earlier.stream().filter(one -> one.content() == FileContent.POSITION_DELETES).toList();
    Roaring64NavigableMap all =
        new TableReader(table, table.schema()).positionsIn(byPosition, file);
    all.or(positions);
    List<DeleteFile> replaced = byPosition.stream().filter(ContentFileUtil::isFileScoped).toList();
    boolean emptied = all.getLongCardinality() == file.recordCount();
    if (emptied || copyOnWrite) {
      return new Change(
          emptied ? List.of() : copyOtherRows(factory),
          committed == null ? List.of() : List.of(file),
          List.of(),
          replaced);
    }
    PartitionSpec spec = table.specs().getOrDefault(file.specId(), table.spec());
    List<DeleteFile> written =
        TableUtil.formatVersion(table) >= 3
            ? writeVector(factory, spec, all)
            : writePositions(factory, spec, all);
    return new Change(committed == null ? List.of(file) : List.of(), List.of(), written, replaced);
  }

  private List<DataFile> copyOtherRows(DataFileFactory factory) throws IOException {
    TableReader reader =
        new TableReader(factory.table(), TableReader.withPosition(factory.schema()));
    int position = factory.schema().columns().size();
    try (TableWriter writer = new TableWriter(factory.copying(file))) {
      TableReader.forEach(
          committed == null ? reader.readWritten(file) : reader.read(committed),
          (row, index) -> {
            if (!positions.contains(row.getLong(position))) {
              writer.write(row);
            }
          });
      return writer.finish();
    }
  }

  private List<DeleteFile> writeVector(
      DataFileFactory factory, PartitionSpec spec, Roaring64NavigableMap all) throws IOException {
    EncryptedOutputFile output = factory.newFile("", FileFormat.PUFFIN);
    BaseDVFileWriter writer = new BaseDVFileWriter(output::encryptingOutputFile, location -> null);
    try (writer) {
      all.forEach(position -> writer.delete(file.location(), position, spec, file.partition()));
    }
    // That writer leaves out an encrypted file's key, which must also tell the file's length.
    DeleteFile vector = writer.result().deleteFiles().get(0);
    return List.of(
        FileMetadata.deleteFileBuilder(spec)
            .copy(vector)
            .withEncryptionKeyMetadata(
                EncryptionUtil.setFileLength(
                    output.keyMetadata().buffer(), vector.fileSizeInBytes()))
            .build());
  }

  private List<DeleteFile> writePositions(
      DataFileFactory factory, PartitionSpec spec, Roaring64NavigableMap all) throws IOException {
    FileFormat format =
        Optional.ofNullable(
                factory.table().properties().get(TableProperties.DELETE_DEFAULT_FILE_FORMAT))
            .map(FileFormat::fromString)
            .orElse(factory.format());
    EncryptedOutputFile output = factory.newFile("", format);
    PositionDeleteWriter<Void> writer =
        FormatModelRegistry.<Void>positionDeleteWriteBuilder(format, output)
            .setAll(factory.table().properties())
            .metricsConfig(MetricsConfig.forPositionDelete())
            .spec(spec)
            .partition(spec.isPartitioned() ? file.partition() : null)
            .keyMetadata(output.keyMetadata())
            .overwrite()
            .build();
    try (writer) {
      PositionDelete<Void> delete = PositionDelete.create();
      all.forEach(position -> writer.write(delete.set(file.location(), position)));
    }
    return List.of(writer.toDeleteFile());
  }
}
