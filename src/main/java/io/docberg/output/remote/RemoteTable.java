package io.docberg.output.remote;

import io.docberg.error.DocbergException;
import io.docberg.output.remote.RemoteFailure.FailureKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.lang3.function.FailableFunction;

/** The warehouse's document table: every statement that a push sends is here. */
public record RemoteTable(String name, JdbcSession session, Retries retries) {

  /** Creates the table if it is missing, and checks that it is a document table. */
  public void prepare() {
    retries.run("connect to --jdbc-url", () -> session.run(Statement::isClosed));
    // Looking first lets a user who may load but not create push to a table that exists.
    Optional<List<String>> existing =
        retries.run("read " + name, () -> unlessRefused(this::columns));
    if (existing.isEmpty()) {
      create();
    } else if (!existing.get().equals(List.of("id", "doc"))) {
      throw DocbergException.usage(
          "Cannot push to %s: its columns are %s, and push writes id and doc. Name another table.",
          name, String.join(", ", existing.get()));
    }
  }

  /** Creates the view if it is missing. The rows matter more, so a failure is only a warning. */
  public void prepareView(String view) {
    String create =
        "CREATE VIEW IF NOT EXISTS %s AS SELECT id, TRY_PARSE_JSON(doc) AS doc FROM %s"
            .formatted(view, name);
    try {
      execute("create the view " + view, create);
    } catch (DocbergException e) {
      retries.warnings().warn(e.getMessage() + "\nThe push goes on without it.");
    }
  }

  long count() {
    return retries.run("count the rows of " + name, () -> session.run(this::count));
  }

  private long count(Statement statement) throws SQLException {
    try (ResultSet result = statement.executeQuery("SELECT COUNT(*) FROM " + name)) {
      if (!result.next()) {
        throw new SQLException("COUNT(*) gave no row.");
      }
      return result.getLong(1);
    }
  }

  /** Loads a staged file, once, and gives the number of rows if the warehouse tells it. */
  OptionalLong load(String stageRef, boolean register) throws RemoteFailure {
    String sql =
        register
            ? "REGISTER FILES INTO %s FROM '%s'".formatted(name, stageRef)
            : "COPY INTO %s FROM '%s' FILE_FORMAT=(TYPE='PARQUET')".formatted(name, stageRef);
    return session.run(statement -> rowsAffected(statement, sql));
  }

  private void create() {
    int dot = name.lastIndexOf('.');
    if (dot > 0) {
      // If the schema can be neither made nor found, creating the table says so.
      String schema = "CREATE SCHEMA IF NOT EXISTS " + name.substring(0, dot);
      retries.run("create " + name, () -> unlessRefused(statement -> statement.execute(schema)));
    }
    execute("create " + name, "CREATE TABLE IF NOT EXISTS " + name + " (id STRING, doc STRING)");
  }

  private void execute(String what, String sql) {
    retries.run(what, () -> session.run(statement -> statement.execute(sql)));
  }

  private List<String> columns(Statement statement) throws SQLException {
    try (ResultSet none = statement.executeQuery("SELECT * FROM " + name + " LIMIT 0")) {
      return columnsOf(none);
    }
  }

  private <T> Optional<T> unlessRefused(FailableFunction<Statement, T, SQLException> work)
      throws RemoteFailure {
    try {
      return Optional.of(session.run(work));
    } catch (RemoteFailure failure) {
      if (failure.kind() != FailureKind.FINAL) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private static OptionalLong rowsAffected(Statement statement, String sql) throws SQLException {
    if (!statement.execute(sql)) {
      int updated = statement.getUpdateCount();
      return updated < 0 ? OptionalLong.empty() : OptionalLong.of(updated);
    }
    try (ResultSet result = statement.getResultSet()) {
      int column = columnsOf(result).indexOf("rows_affected") + 1;
      return column > 0 && result.next()
          ? OptionalLong.of(result.getLong(column))
          : OptionalLong.empty();
    }
  }

  /** In lower case, and without the table's name that HiveServer2 puts before each. */
  private static List<String> columnsOf(ResultSet result) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
      String label = result.getMetaData().getColumnLabel(column).toLowerCase(Locale.ROOT);
      columns.add(label.substring(label.lastIndexOf('.') + 1));
    }
    return columns;
  }
}
