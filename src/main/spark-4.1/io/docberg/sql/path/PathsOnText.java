package io.docberg.sql.path;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SemiStructuredExtract;
import org.apache.spark.sql.catalyst.expressions.variant.ParseJson;
import org.apache.spark.sql.catalyst.expressions.variant.VariantGet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import scala.Option;
import scala.PartialFunction;

/** Makes a path into text mean that path into {@code try_parse_json(text)}, as it is in a view. */
public final class PathsOnText extends Rule<LogicalPlan> {
  /** Holds the path of a {@code variant_get} that was written with a colon. */
  public static final TreeNodeTag<String> WAS_COLON = new TreeNodeTag<>("docberg.colon");

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.VARIANT_GET())
        ? plan.resolveExpressions(PartialFunction.fromFunction(PathsOnText::parsingText))
        : plan;
  }

  private static Expression parsingText(Expression expression) {
    if (!(expression instanceof VariantGet get && get.child().resolved())) {
      return expression;
    }
    DataType type = get.child().dataType();
    if (type instanceof StringType) {
      return get.withNewChildrenInternal(new ParseJson(get.child(), false), get.path());
    }
    // Given its colon back, Spark refuses any other type in its own words.
    Option<String> colonPath = get.getTagValue(WAS_COLON);
    return colonPath.isDefined() && !type.equals(DataTypes.VariantType)
        ? new SemiStructuredExtract(get.child(), colonPath.get())
        : expression;
  }
}
