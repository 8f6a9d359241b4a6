package io.docberg.sql;

import static io.docberg.spark.version.Scala.sequence;

import io.docberg.sql.DocbergParser.Parse;
import io.docberg.sql.catalyst.Catalyst;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;

/**
 * Answers SHOW TABLES, SHOW VIEWS and DESCRIBE in Hive's form, for a session that asks. PyHive
 * takes the first column of a listing for the name, and every row of a description for a column.
 */
final class HiveListings {
  private static final String SETTING = "spark.docberg.hive-listings";
  private static final Pattern SHOW = Pattern.compile("(?is)\\s*SHOW\\s+(TABLES|VIEWS)\\b(.*)");
  private static final Pattern DESCRIBE =
      Pattern.compile("(?i)\\s*DESC(?:RIBE)?\\s+((?:[\\w.]++|`[^`]*+`)++)\\s*");

  private HiveListings() {}

  static Optional<LogicalPlan> parse(SparkSession session, String sql, Parse<LogicalPlan> parser)
      throws ParseException {
    Matcher show = SHOW.matcher(sql);
    if (show.matches() && isWanted(session)) {
      LogicalPlan views = names(parser.parse("SHOW VIEWS" + show.group(2)), "viewName");
      if (show.group(1).equalsIgnoreCase("VIEWS")) {
        return Optional.of(views);
      }
      LogicalPlan tables = names(parser.parse(sql), "tableName");
      return Optional.of(new Distinct(new Union(sequence(List.of(tables, views)), false, false)));
    }
    Matcher describe = DESCRIBE.matcher(sql);
    if (describe.matches() && isWanted(session)) {
      String query = "SELECT * FROM " + describe.group(1);
      return Optional.of(new DescribeQueryCommand(query, ThriftResults.mark(parser.parse(query))));
    }
    return Optional.empty();
  }

  private static boolean isWanted(SparkSession session) {
    return Catalyst.isOn(session.sessionState().conf(), SETTING, false);
  }

  private static LogicalPlan names(LogicalPlan listing, String column) {
    return new Project(
        sequence(List.of(Catalyst.named(UnresolvedAttribute.quoted(column), "tab_name"))), listing);
  }
}
