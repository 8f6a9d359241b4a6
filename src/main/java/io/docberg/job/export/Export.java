package io.docberg.job.export;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.ingest.Stopwatch;
import io.docberg.job.command.JobContext;
import io.docberg.layout.document.DocumentTable;
import io.docberg.output.CsvWriter;
import io.docberg.output.JsonWriter;
import io.docberg.output.OrcRowWriter;
import io.docberg.output.OutputFolder;
import io.docberg.output.ParquetRowWriter;
import io.docberg.output.PartWriter;
import io.docberg.output.PartWriter.WrittenPart;
import io.docberg.output.RowWriter;
import io.docberg.records.columnar.ValueText;
import io.docberg.source.FileFormat;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import io.docberg.spark.version.Scala;
import io.docberg.spark.version.VariantValues;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.Views;
import io.docberg.table.merge.Sequence;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Writes a table or view as files. Spark only reads the rows: the target and its keys are in no
 * query plan.
 */
public final class Export {
  private Export() {}

  public static ExportReceipt run(JobContext context, ExportRequest request) {
    SparkSession spark = context.spark();
    try (Storage storage = new Storage(context.hadoop().get(), request.s3())) {
      return write(spark, request, storage);
    } catch (IOException | RuntimeException e) {
      throw DocbergException.explain("export " + request.table() + " to " + request.target(), e);
    }
  }

  private static ExportReceipt write(SparkSession spark, ExportRequest request, Storage storage)
      throws IOException {
    Stopwatch stopwatch = new Stopwatch();
    Catalogs catalogs = new Catalogs(spark);
    Optional<Table> table =
        catalogs.isView(request.table())
            ? Views.tableOf(catalogs, request.table()).flatMap(catalogs::find)
            : Optional.of(catalogs.require(request.table()));
    Dataset<Row> rows = rows(spark, request, table.flatMap(DocumentTable::of));
    try (OutputFolder folder =
        new OutputFolder(storage, request.target(), request.overwrite(), option("overwrite"))) {
      folder.spare(() -> filesOf(rows.queryExecution().analyzed()));
      String suffix =
          "-" + UUID.randomUUID() + "." + request.format().name().toLowerCase(Locale.ROOT);
      PartWriter writer = new PartWriter(storage, folder.staging(), suffix, writers(request, rows));
      List<WrittenPart> written =
          Tasks.mapPartitions(
                  rows.queryExecution().toRdd().toJavaRDD(), writer, new Tasks.Watcher<>() {})
              .stream()
              .flatMap(List::stream)
              .toList();
      List<WrittenPart> parts = written.isEmpty() ? List.of(writer.writeEmpty()) : written;
      folder.publish(parts.stream().map(WrittenPart::file).toList());
      return new ExportReceipt(
          request.table().toString(),
          folder.path().toString(),
          request.format(),
          parts.size(),
          parts.stream().mapToLong(WrittenPart::rows).sum(),
          parts.stream().mapToLong(WrittenPart::bytes).sum(),
          stopwatch.seconds());
    }
  }

  /** The files of every table that a query reads, through views and in subqueries too. */
  private static Stream<String> filesOf(LogicalPlan plan) {
    Stream<String> own = Stream.empty();
    if (plan instanceof DataSourceV2Relation relation
        && relation.table() instanceof SparkTable iceberg) {
      own = new TableVersion(iceberg.table()).heldFiles().stream();
    } else if (plan instanceof LogicalRelation relation
        && relation.relation() instanceof FileRelation files) {
      own = Stream.of(files.inputFiles()).map(uri -> new Path(URI.create(uri)).toString());
    }
    return Stream.concat(
        own,
        Stream.of(plan.children(), plan.subqueries())
            .flatMap(plans -> Scala.list(plans).stream())
            .flatMap(Export::filesOf));
  }

  private static Dataset<Row> rows(
      SparkSession spark, ExportRequest request, Optional<DocumentTable> documents) {
    Dataset<Row> rows = spark.table(request.table().sql());
    if (documents.filter(DocumentTable::hasTombstones).isPresent()
        && List.of(rows.columns()).contains(Sequence.COLUMN)) {
      rows = rows.filter(functions.col(DocumentTable.DOC).isNotNull()).drop(Sequence.COLUMN);
    }
    // The documents are the truth, unless a user has added a column with values of its own.
    if (request.format() == FileFormat.JSON
        && documents.filter(own -> own.addedColumns().isEmpty()).isPresent()) {
      rows = rows.select(DocumentTable.ID, DocumentTable.DOC);
    }
    for (StructField column : rows.schema().fields()) {
      if (!ValueText.supports(column.dataType())) {
        throw DocbergException.usage(
            "Cannot export %s: column %s has the type %s. Export a view that casts it.",
            request.table(), column.name(), column.dataType().simpleString());
      }
    }
    return isDocumentExport(request, rows.schema()) ? rows.select("id", "doc") : rows;
  }

  private static boolean isDocumentExport(ExportRequest request, StructType schema) {
    if (request.format() != FileFormat.JSON
        || !Set.of("id", "doc").equals(Set.copyOf(Arrays.asList(schema.fieldNames())))) {
      return false;
    }
    DataType doc = schema.apply("doc").dataType();
    return schema.apply("id").dataType() instanceof StringType
        && (doc instanceof StringType || VariantValues.isType(doc));
  }

  private static RowWriter.Factory writers(ExportRequest request, Dataset<Row> rows) {
    StructType schema = rows.schema();
    return switch (request.format()) {
      case CSV -> {
        boolean quoteHeader = hasRowOfNulls(rows);
        boolean escapeFormulas = request.escapeFormulas();
        yield (files, path) ->
            new CsvWriter(files.create(path), schema, quoteHeader, escapeFormulas).rows();
      }
      case JSON ->
          isDocumentExport(request, schema)
              ? (files, path) ->
                  JsonWriter.ofDocuments(files.create(path), schema.apply("doc").dataType())
              : (files, path) -> JsonWriter.ofRows(files.create(path), schema);
      case PARQUET -> (files, path) -> ParquetRowWriter.open(files, path, schema);
      case ORC -> (files, path) -> OrcRowWriter.open(files, path, schema);
      case BSON, AVRO -> throw new IllegalArgumentException("No request has this format");
    };
  }

  /** Iceberg's null counts mostly answer this without reading a data file. */
  private static boolean hasRowOfNulls(Dataset<Row> rows) {
    Column allNull =
        Arrays.stream(rows.columns())
            .map(name -> functions.isnull(functions.col(TableName.quote(name))))
            .reduce(functions.lit(true), Column::and);
    return !rows.filter(allNull).isEmpty();
  }
}
