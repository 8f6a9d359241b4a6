package io.docberg.testing;

import io.docberg.job.load.DocType;
import io.docberg.spark.Session;
import io.docberg.spark.SessionRequest;
import io.docberg.spark.version.SparkVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** The one Spark session of the tests, on an embedded catalog that goes when the JVM does. */
public final class SharedSpark {
  private static final Path WAREHOUSE = Utils.createTempDir().toPath();
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final SparkSession SPARK = start();

  private SharedSpark() {}

  public static SparkSession session() {
    return SPARK;
  }

  public static Path warehouse() {
    return WAREHOUSE;
  }

  /** The types of {@code doc} that this Spark can write. */
  public static List<DocType> docTypes() {
    return SparkVersion.hasVariant() ? List.of(DocType.values()) : List.of(DocType.STRING);
  }

  /** A name that no other test has, such as {@code test.t7}, in a namespace that exists. */
  public static String newTable() {
    return "test.t" + NAMES.incrementAndGet();
  }

  /** The name of a namespace that does not exist yet. */
  public static String newNamespace() {
    return "n" + NAMES.incrementAndGet();
  }

  /** A query in the syntax of the newest Spark, on whichever runs the tests. */
  public static Dataset<Row> query(String sql) {
    return OlderSql.run(SPARK, sql);
  }

  /** Runs a statement and gives its rows' values as text; a null is "null". */
  public static List<List<String>> rows(String sql) {
    List<List<String>> rows = new ArrayList<>();
    for (Row row : query(sql).collectAsList()) {
      List<String> values = new ArrayList<>();
      for (int index = 0; index < row.size(); index++) {
        values.add(String.valueOf(row.<Object>getAs(index)));
      }
      rows.add(values);
    }
    return rows;
  }

  /** The first column of a query's rows. */
  public static List<String> column(String sql) {
    return rows(sql).stream().map(row -> row.get(0)).toList();
  }

  private static SparkSession start() {
    Configurator.setRootLevel(Level.OFF);
    Map<String, String> settings =
        Map.of(
            "spark.master", "local[2,2]",
            "spark.sql.shuffle.partitions", "2",
            // As from Spark 4 on. Tests read files with Spark's own reader, to compare.
            "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED",
            "spark.sql.warehouse.dir", WAREHOUSE.resolve("spark").toString());
    SparkSession spark =
        Session.of(
                new SessionRequest(Optional.of(WAREHOUSE.toString()), Optional.empty(), settings))
            .spark();
    spark.sql("CREATE NAMESPACE test");
    return spark;
  }
}
