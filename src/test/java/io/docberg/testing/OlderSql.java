package io.docberg.testing;

import io.docberg.spark.version.SparkVersion;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the queries with which tests look at a table, on a Spark that lacks their syntax. That keeps
 * a test of loading in the suite of every Spark; a test of the syntax or the view gets a tag.
 */
final class OlderSql {
  private static final Pattern PATH = Pattern.compile("\\bdoc:([\\w.]+)::(\\w+)");
  private static final Pattern TABLE =
      Pattern.compile("(?<=FROM )(?:iceberg\\.)?(\\w+\\.\\w+)\\b(?!\\.)");
  private static final Pattern EXCEPT = Pattern.compile("(?<=^SELECT \\*) EXCEPT \\((.*?)\\)");

  private OlderSql() {}

  static Dataset<Row> run(SparkSession spark, String sql) {
    if (SparkVersion.BUILT == SparkVersion.V4_1) {
      return spark.sql(sql);
    }
    String query =
        PATH.matcher(sql).replaceAll("CAST(get_json_object(CAST(doc AS STRING), '\\$.$1') AS $2)");
    if (SparkVersion.hasVariant() || !query.startsWith("SELECT")) {
      return spark.sql(query);
    }
    query = TABLE.matcher(query).replaceAll(name -> inPlaceOfView(spark, name));
    Matcher except = EXCEPT.matcher(query);
    if (!except.find()) {
      return spark.sql(query);
    }
    String[] unwanted = except.group(1).split(", ");
    return spark.sql(except.replaceFirst("")).drop(unwanted);
  }

  private static String inPlaceOfView(SparkSession spark, MatchResult name) {
    String table = name.group(1) + "_raw";
    if (!spark.catalog().tableExists("iceberg." + table)
        || spark.catalog().tableExists("iceberg." + name.group(1))) {
      return name.group();
    }
    return List.of(spark.table(table).columns()).contains("doc")
        ? "(SELECT * FROM " + table + " WHERE doc IS NOT NULL)"
        : table;
  }
}
