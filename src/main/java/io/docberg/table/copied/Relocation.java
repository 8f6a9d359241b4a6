package io.docberg.table.copied;

import io.docberg.error.DocbergException;
import io.docberg.table.TableVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.spark.sql.SparkSession;

/**
 * Rewrites the paths in a copied table's metadata and delete files, from the copy alone. The new
 * files are all made before any takes an old one's place, so a run that was killed can be repeated.
 */
public final class Relocation {
  private Relocation() {}

  public static void run(SparkSession spark, CopiedWarehouse.CopiedTable copied)
      throws IOException, SQLException {
    String from = "file:" + CopiedWarehouse.localPath(copied.from());
    String to = "file:" + CopiedWarehouse.localPath(copied.copy().warehouse());
    FileIO io = new HadoopFileIO(spark.sparkContext().hadoopConfiguration());
    Path metadata = CopiedWarehouse.localPath(to + copied.rest());
    Path making = metadata.resolveSibling(".adopting");
    Path made = metadata.resolveSibling(".adopted");
    if (!Files.exists(made)) {
      if (copied.isView()) {
        ViewMetadata view = ViewMetadataParser.read(io.newInputFile(to + copied.rest()));
        ViewMetadataParser.overwrite(
            ViewMetadata.buildFrom(view)
                .setLocation(
                    to
                        + "/"
                        + CopiedWarehouse.localPath(from)
                            .relativize(CopiedWarehouse.localPath(view.location())))
                .build(),
            io.newOutputFile(making + copied.rest()));
      } else {
        Table table =
            new BaseTable(
                new StaticTableOperations(from + copied.rest(), new CopyReader(io, from, to)),
                copied.name());
        requireWithin(table, from);
        SparkActions.get(withoutCatalog(spark))
            .rewriteTablePath(table)
            .rewriteLocationPrefix(from, to)
            .stagingLocation(making.toString())
            .createFileList(false)
            .execute();
      }
      Files.move(making, made);
    }
    try (Stream<Path> files = Files.walk(made)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.move(
            file,
            CopiedWarehouse.localPath(to).resolve(made.relativize(file)),
            StandardCopyOption.ATOMIC_MOVE);
      }
    }
    copied.repoint();
    PathUtils.deleteDirectory(made);
  }

  /** Spark 3.5 opens the default catalog for any query, and the copy's is refused until the end. */
  private static SparkSession withoutCatalog(SparkSession spark) {
    SparkSession other = spark.newSession();
    other.conf().set("spark.sql.defaultCatalog", "spark_catalog");
    return other;
  }

  private static void requireWithin(Table table, String warehouse) {
    Optional<String> outside =
        new TableVersion(table)
            .heldFiles().stream().filter(file -> !file.startsWith(warehouse + "/")).findAny();
    if (outside.isPresent()) {
      throw DocbergException.usage(
          "Cannot adopt %s: its file %s does not start with %s. Compact the table and expire its snapshots before you copy it, or leave it out with `docberg adopt --drop %1$s`.",
          table.name(), outside.get(), warehouse);
    }
  }
}
