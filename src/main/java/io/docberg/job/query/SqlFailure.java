package io.docberg.job.query;

import io.docberg.error.DocbergException;
import io.docberg.error.DocbergException.Fault;
import io.docberg.error.Secrets;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.parser.ParseException;

/**
 * Tells whose fault it is that a statement failed. Where that is the statement's or the data's,
 * Spark's own words stay, since they are those that its manual explains.
 *
 * @param what such as "run statement 2"
 */
record SqlFailure(String what, String statement, Throwable thrown) {
  /** Spark's errors can quote a whole document. */
  private static final int MAX_MESSAGE = 2_000;

  DocbergException explain() {
    return DocbergException.find(thrown)
        .or(
            () ->
                ExceptionUtils.getThrowableList(thrown).stream()
                    .flatMap(cause -> faultOf(cause).map(fault -> failure(fault, cause)).stream())
                    .findFirst())
        .orElseGet(() -> DocbergException.explain(what, thrown));
  }

  private Optional<Fault> faultOf(Throwable cause) {
    if (cause instanceof AnalysisException
        || cause instanceof NamespaceNotEmptyException
        || codeOf(cause).startsWith("INVALID_CONF_VALUE")) {
      return Optional.of(Fault.USAGE);
    }
    // The SQL standard's classes for cardinality, data and constraints, and raise_error's.
    String state = cause instanceof SparkThrowable spark ? String.valueOf(spark.getSqlState()) : "";
    if (Stream.of("21", "22", "23", "P0").anyMatch(state::startsWith)) {
      return Optional.of(Fault.DATA);
    }
    // Iceberg's word for a snapshot, branch or argument that is wrong; a task's comes wrapped.
    return Optional.of(Fault.USAGE)
        .filter(usage -> cause instanceof IllegalArgumentException)
        .filter(usage -> cause.equals(thrown) && cause.getCause() == null);
  }

  private DocbergException failure(Fault fault, Throwable cause) {
    String shown = StringUtils.abbreviate(reason(cause), MAX_MESSAGE).strip();
    return new DocbergException(
        fault, "Cannot " + what + ": " + shown, Secrets.mayBeIn(statement) ? null : thrown);
  }

  private String reason(Throwable cause) {
    String reason =
        String.valueOf(
            cause instanceof AnalysisException wrong && !(cause instanceof ParseException)
                ? wrong.getSimpleMessage()
                : cause.getMessage());
    if (Secrets.mayBeIn(statement)) {
      // Spark quotes the statement after its first line, and in a syntax error within it.
      return cause instanceof ParseException
          ? "it has a syntax error, which is not shown, since it may hold a key."
          : reason.strip().lines().findFirst().orElse("");
    }
    return switch (codeOf(cause)) {
      case "PATH_NOT_FOUND" ->
          reason
              + "\nIf a table is meant: there is none, so Spark took a name such as json.users for a file.";
      case "FAILED_TO_CREATE_PLAN_FOR_DIRECT_QUERY" ->
          "its files cannot be read: " + DocbergException.rootCause(cause);
      default -> reason;
    };
  }

  @SuppressWarnings("deprecation") // Its successor is not in Spark 3.5.
  private static String codeOf(Throwable cause) {
    return cause instanceof SparkThrowable spark ? String.valueOf(spark.getErrorClass()) : "";
  }
}
