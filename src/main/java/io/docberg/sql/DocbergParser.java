package io.docberg.sql;

import io.docberg.error.DocbergException;
import io.docberg.spark.SessionSettings;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.spark.ExtendedParser;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.parser.extensions.IcebergSparkSqlExtensionsParser;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Takes docberg's statements, and passes all other SQL on. Iceberg needs its own interface here.
 */
final class DocbergParser implements ExtendedParser {
  private static final Pattern MAY_HOLD_KEYS = Pattern.compile(SessionSettings.KEYS_IN_SQL);

  private final SparkSession session;
  private final ParserInterface delegate;

  private interface Parse {
    LogicalPlan plan(String sql) throws ParseException;
  }

  DocbergParser(SparkSession session, ParserInterface delegate) {
    this.session = session;
    this.delegate = delegate;
  }

  @Override
  public LogicalPlan parsePlan(String sql) throws ParseException {
    return parse(sql, delegate::parsePlan);
  }

  @Override
  public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters)
      throws ParseException {
    return parse(sql, text -> delegate.parsePlanWithParameters(text, parameters));
  }

  private LogicalPlan parse(String sql, Parse others) throws ParseException {
    if (Grammar.isOurs(sql)) {
      return Grammar.parse(sql);
    }
    if (sql.equals("use default")
        && session.sessionState().catalogManager().currentCatalog()
            instanceof SupportsNamespaces catalog
        && !catalog.namespaceExists(new String[] {"default"})) {
      // The Thrift Server opens every connection so, and few Iceberg catalogs have that namespace.
      return new OneRowRelation();
    }
    try {
      return new ViewsBeforeFiles(session).afterParsing(others.plan(VarcharCasts.rewrite(sql)));
    } catch (AnalysisException e) {
      if (MAY_HOLD_KEYS.matcher(sql).find()) {
        // Spark's error quotes the statement, as it does one whose PROC is misspelled.
        Object line = e.line().getOrElse(() -> (Object) 1);
        throw DocbergException.usage(
            "Cannot parse the statement: there is a syntax error in line %s. It is not shown, since it may hold a key.",
            line);
      }
      throw e;
    }
  }

  @Override
  public LogicalPlan parseQuery(String sql) throws ParseException {
    return delegate.parseQuery(VarcharCasts.rewrite(sql));
  }

  @Override
  public Expression parseExpression(String sql) throws ParseException {
    return delegate.parseExpression(VarcharCasts.rewrite(sql));
  }

  @Override
  public TableIdentifier parseTableIdentifier(String sql) throws ParseException {
    return delegate.parseTableIdentifier(sql);
  }

  @Override
  public FunctionIdentifier parseFunctionIdentifier(String sql) throws ParseException {
    return delegate.parseFunctionIdentifier(sql);
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String sql) throws ParseException {
    return delegate.parseMultipartIdentifier(sql);
  }

  @Override
  public StructType parseRoutineParam(String sql) throws ParseException {
    return delegate.parseRoutineParam(sql);
  }

  @Override
  public StructType parseTableSchema(String sql) throws ParseException {
    return delegate.parseTableSchema(sql);
  }

  @Override
  public DataType parseDataType(String sql) throws ParseException {
    return delegate.parseDataType(sql);
  }

  @Override
  public List<RawOrderField> parseSortOrder(String order) {
    return new IcebergSparkSqlExtensionsParser(delegate).parseSortOrder(order);
  }
}
