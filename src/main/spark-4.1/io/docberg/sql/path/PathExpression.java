package io.docberg.sql.path;

import static io.docberg.spark.version.Scala.sequence;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * What Catalyst expects of an expression that is one call on its child. Java cannot extend Spark's
 * {@code UnaryExpression}.
 */
abstract class PathExpression extends Expression implements Serializable {
  private static final long serialVersionUID = 1;

  private final Expression child;

  /** The child and the constructor's other argument, by which two expressions are equal. */
  private final List<Object> arguments;

  PathExpression(Expression child, Object other) {
    this.child = child;
    this.arguments = List.of(child, other);
  }

  /** The result for a value of the child that is not null. Generated code calls it too. */
  public abstract @Nullable Object compute(Object value);

  final Expression child() {
    return child;
  }

  @Override
  public final Seq<Expression> children() {
    return sequence(List.of(child));
  }

  @Override
  public final boolean nullable() {
    return true;
  }

  @Override
  public final boolean nullIntolerant() {
    return true;
  }

  @Override
  public final @Nullable Object eval(InternalRow row) {
    Object value = child.eval(row);
    return value == null ? null : compute(value);
  }

  @Override
  public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
    ExprCode input = child.genCode(context);
    String code =
        """
        Object %1$s = %2$s ? null : %3$s.compute(%9$s);
        boolean %4$s = %1$s == null;
        %5$s %6$s = %7$s;
        if (!%4$s) %6$s = (%8$s) %1$s;
        """
            .formatted(
                context.freshName("boxed"),
                input.isNull(),
                context.addReferenceObj("path", this, null),
                result.isNull(),
                CodeGenerator.javaType(dataType()),
                result.value(),
                CodeGenerator.defaultValue(dataType(), false),
                CodeGenerator.boxedType(dataType()),
                input.value().code());
    Block block = new CodeBlock(sequence(List.of(code)), sequence(List.of()));
    return result.copy(input.code().$plus(block), result.isNull(), result.value());
  }

  @Override
  public final int productArity() {
    return arguments.size();
  }

  @Override
  public final Object productElement(int index) {
    return arguments.get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof PathExpression that
        && canEqual(that)
        && arguments.equals(that.arguments);
  }

  @Override
  public final int hashCode() {
    return arguments.hashCode();
  }
}
