package io.docberg.job.erase;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.layout.document.DocumentMatcher;
import io.docberg.layout.document.DocumentTable;
import io.docberg.spark.version.Scala;
import io.docberg.table.TableName;
import io.docberg.table.merge.RowCondition;
import io.docberg.table.rules.HashKey;
import io.docberg.table.rules.TableRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.functions;

/** The user's predicate, fitted to a table's masks. No failure here quotes any part of it. */
record ErasePredicate(DocumentMatcher matcher, Equalities equalities) {
  static ErasePredicate of(
      SparkSession spark, TableName name, Table table, TableRules rules, String sql) {
    DocumentTable documents = DocumentTable.of(table).orElseThrow();
    Comparisons comparisons = new Comparisons(name, documents, rules, HashKey.of(spark));
    LogicalPlan plan = quietly(() -> analyzed(spark, table.schema(), sql), table);
    RowCondition plain = quietly(() -> RowCondition.of(spark, table.schema(), sql), table);
    Expression whole = ((Alias) Scala.list(plan.expressions()).get(0)).child();
    Equalities equalities = comparisons.equalitiesOf(whole);
    RowCondition condition =
        comparisons.hashing(whole).equals(whole)
            ? plain
            : quietly(() -> hashing(spark, plain.columns(), sql, comparisons), table);
    return new ErasePredicate(DocumentMatcher.of(table, condition), equalities);
  }

  private static LogicalPlan analyzed(SparkSession spark, Schema columns, String sql) {
    Dataset<Row> none =
        spark.createDataFrame(
            JavaSparkContext.fromSparkContext(spark.sparkContext()).<Row>emptyRDD(),
            SparkSchemaUtil.convert(columns).asNullable());
    Column predicate = functions.expr(sql);
    return none.filter(predicate).select(predicate.as("matches")).queryExecution().analyzed();
  }

  private static RowCondition hashing(
      SparkSession spark, Schema columns, String sql, Comparisons comparisons) {
    Project answer = (Project) analyzed(spark, columns, sql);
    LogicalPlan rows = Scala.list(answer.collectLeaves()).get(0);
    LogicalPlan plan =
        spark
            .sessionState()
            .optimizer()
            .execute(new Project(answer.projectList(), rows).mapExpressions(comparisons::hashing));
    List<List<Expression>> steps = new ArrayList<>();
    for (; plan instanceof Project project; plan = project.child()) {
      var input =
          org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(
              project.child().output());
      steps.add(
          0,
          Scala.list(project.expressions()).stream()
              .map(one -> BindReferences.bindReference(one, input, false))
              .toList());
    }
    return new RowCondition(columns, steps, Expressions.alwaysTrue());
  }

  /** Spark's messages quote the text and its values, so only the name of the error is passed on. */
  private static <T> T quietly(Supplier<T> reading, Table table) {
    try {
      return reading.get();
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
      throw DocbergException.usage(
          "Cannot use %s: %s. It must be a condition on a row's own values, in %s, such as get_json_object(doc, '$.a.b') = 'text'. It is not shown, since it may name a person.",
          Message.option("where"),
          DocumentMatcher.errorName(e)
              .map(error -> "Spark reports " + error)
              .orElse("it cannot be evaluated"),
          table.schema().columns().stream()
              .map(Types.NestedField::name)
              .collect(Collectors.joining(", ")));
    }
  }
}
