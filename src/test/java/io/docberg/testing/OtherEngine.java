package io.docberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.table.TableVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.actions.SparkActions;

/** What other engines do to a table, by Iceberg's own code and none of docberg's. */
public final class OtherEngine {
  private OtherEngine() {}

  /** Orphan removal with no regard to age or to names that start with an underscore. */
  public static void deleteUnnamedFiles(Table table) {
    Set<String> named = new HashSet<>(ReachableFileUtil.metadataFileLocations(table, false));
    named.addAll(ReachableFileUtil.statisticsFilesLocations(table));
    named.addAll(ReachableFileUtil.manifestListLocations(table));
    table
        .snapshots()
        .forEach(
            snapshot ->
                snapshot.allManifests(table.io()).forEach(manifest -> named.add(manifest.path())));
    named.addAll(new TableVersion(table).heldFiles());
    Set<Path> kept = named.stream().map(OtherEngine::path).collect(Collectors.toSet());
    filesUnder(path(table.location())).stream()
        .filter(file -> !kept.contains(file))
        .forEach(file -> assertThat(file.toFile().delete()).isTrue());
  }

  public static void compact(Table table) {
    SparkActions.get(SharedSpark.session())
        .rewriteDataFiles(table)
        .option("rewrite-all", "true")
        .execute();
  }

  /** An equality delete of one id, as Flink writes them. */
  public static void deleteEqual(Table table, String id) throws IOException {
    Schema ids = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(table.io().newOutputFile(table.location() + "/data/equal.parquet"))
            .createWriterFunc(GenericParquetWriter::create)
            .rowSchema(ids)
            .withSpec(table.spec())
            .equalityFieldIds(ids.findField("id").fieldId())
            .buildEqualityWriter();
    try (writer) {
      writer.write(GenericRecord.create(ids).copy("id", id));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  public static void expireAll(Table table) {
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  /** A column's values on a branch. */
  public static List<String> values(Table table, String branch, String column) {
    List<String> values = new ArrayList<>();
    if (table.snapshot(branch) != null) {
      try (CloseableIterable<Record> records =
          IcebergGenerics.read(table).useSnapshot(table.snapshot(branch).snapshotId()).build()) {
        for (Record record : records) {
          Object value = record.getField(column);
          values.add(
              String.valueOf(value instanceof ByteBuffer bytes ? UTF_8.decode(bytes) : value));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return values;
  }

  public static List<Path> filesUnder(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path path(String location) {
    return Path.of(location.replaceFirst("^file:(//)?", ""));
  }
}
