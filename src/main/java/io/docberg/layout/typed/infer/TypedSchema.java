package io.docberg.layout.typed.infer;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.error.Warnings;
import io.docberg.json.frame.ReadSettings;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.Storage;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.SparkSession;

/** Finds the schema that holds every record of a source. This takes a pass over the source. */
public record TypedSchema(
    SparkSession spark, Storage storage, ReadSettings settings, CsvDialect csv, Warnings warnings) {

  /** The columns of a new table. */
  public Schema infer(ReadPlan plan) {
    Schema schema = widen(new Schema(), plan);
    if (schema.columns().isEmpty()) {
      throw DocbergException.data(
              "Cannot create a typed table: the source has no CSV header and no JSON object with a key."
                  + " Check %s, or load it with %s.",
              option("file-format"), option("layout", "documents"))
          .withDamagedFile(plan.ranges().get(0).file().displayName());
    }
    return schema;
  }

  /** A table's schema, followed at every depth by the optional columns that it lacks. */
  public Schema widen(Schema table, ReadPlan plan) {
    Survey survey = new Survey(storage, settings, csv, table.asStruct());
    Supplier<List<InferredType>> pass = () -> Tasks.map(spark, plan.tasks(), survey);

    InferredType records = new InferredType(table.asStruct());
    plan.preview(pass).forEach(records::merge);

    Optional<Message> ambiguity = records.ambiguity();
    if (ambiguity.isPresent()) {
      throw DocbergException.data("%s", ambiguity.get());
    }
    records.outliers().forEach(warning -> warnings.warn(warning.toString()));
    AtomicInteger lastId = new AtomicInteger(table.highestFieldId());
    Types.StructType columns = records.type(lastId::incrementAndGet).asStructType();
    try {
      return new Schema(columns.fields(), table.identifierFieldIds());
    } catch (ValidationException e) {
      throw DocbergException.data(
          "Cannot make columns: a name with a dot is also the path of a nested column (%s). Rename it, or load with %s.",
          DocbergException.rootCause(e), option("layout", "documents"));
    }
  }
}
