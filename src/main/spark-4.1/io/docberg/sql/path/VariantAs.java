package io.docberg.sql.path;

import java.util.EnumMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.types.variant.VariantUtil;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;

/**
 * A VARIANT as the type that a query asks for. Spark makes a new cast for each scalar; this keeps
 * one for each kind of scalar. All else, and so every error, is left to the query's own expression.
 */
public final class VariantAs extends PathExpression {
  private static final long serialVersionUID = 1;

  private final Expression original;
  private final boolean asText;
  private final Map<VariantUtil.Type, Cast> casts = new EnumMap<>(VariantUtil.Type.class);

  /**
   * Converts a VARIANT.
   *
   * @param original Spark's cast or {@code variant_get}, bound to a row of just that VARIANT
   */
  public VariantAs(Expression variant, Expression original) {
    super(variant, original);
    this.original = original;
    DataType target = original.dataType();
    this.asText = target.equals(DataTypes.StringType);
    if (target instanceof AtomicType && !target.equals(DataTypes.VariantType)) {
      keepCast(VariantUtil.Type.STRING, DataTypes.StringType);
      keepCast(VariantUtil.Type.BOOLEAN, DataTypes.BooleanType);
      keepCast(VariantUtil.Type.DOUBLE, DataTypes.DoubleType);
      // Spark has a rule of its own for a number as a timestamp.
      if (!target.equals(DataTypes.TimestampType)) {
        keepCast(VariantUtil.Type.LONG, DataTypes.LongType);
      }
      // Between numbers, the source's digits matter only where they equal the target's.
      if (target instanceof NumericType && !target.equals(DecimalType.SYSTEM_DEFAULT())) {
        keepCast(VariantUtil.Type.DECIMAL, DecimalType.SYSTEM_DEFAULT());
      }
    }
  }

  private void keepCast(VariantUtil.Type kind, DataType source) {
    if (Cast.canAnsiCast(source, dataType())) {
      casts.put(
          kind,
          new Cast(
              new BoundReference(0, source, false),
              dataType(),
              ((TimeZoneAwareExpression) original).timeZoneId(),
              EvalMode.TRY()));
    }
  }

  @Override
  public DataType dataType() {
    return original.dataType();
  }

  @Override
  public @Nullable Object compute(Object variant) {
    byte[] value = ((VariantVal) variant).getValue();
    if (asText && (value[0] & VariantUtil.BASIC_TYPE_MASK) == VariantUtil.SHORT_STR) {
      return UTF8String.fromBytes(value, 1, value.length - 1);
    }
    VariantUtil.Type kind = VariantUtil.getType(value, 0);
    if (kind == VariantUtil.Type.NULL && !casts.isEmpty()) {
      return null;
    }
    Cast cast = casts.get(kind);
    Object result = cast == null ? null : evaluate(cast, scalar(kind, value));
    return result != null ? result : evaluate(original, variant);
  }

  private static Object scalar(VariantUtil.Type kind, byte[] value) {
    return switch (kind) {
      case STRING -> UTF8String.fromString(VariantUtil.getString(value, 0));
      case BOOLEAN -> VariantUtil.getBoolean(value, 0);
      case DOUBLE -> VariantUtil.getDouble(value, 0);
      case LONG -> VariantUtil.getLong(value, 0);
      default -> Decimal.apply(VariantUtil.getDecimal(value, 0));
    };
  }

  private static @Nullable Object evaluate(Expression expression, Object input) {
    return expression.eval(new GenericInternalRow(new Object[] {input}));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new VariantAs(children.head(), original);
  }

  @Override
  public String toString() {
    return child() + "::" + dataType().simpleString();
  }
}
