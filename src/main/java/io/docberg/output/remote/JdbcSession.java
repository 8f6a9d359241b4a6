package io.docberg.output.remote;

import io.docberg.error.DocbergException;
import io.docberg.output.remote.RemoteFailure.FailureKind;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;

/** A JDBC connection that is opened anew whenever the token has changed or a statement failed. */
public final class JdbcSession implements AutoCloseable {
  // Drivers that wrap an HTTP or gRPC service tend to give its status only in their messages.
  private static final Pattern UNAUTHORIZED =
      Pattern.compile(
          "(?i)\\b(401|unauthorized|unauthenticated)\\b|\\b(token|jwt)\\b.{0,20}\\bexpired\\b");
  private static final Pattern UNAVAILABLE =
      Pattern.compile("(?i)\\b(503|429|no compute resources|unavailable)\\b");
  private static final Pattern TIMED_OUT =
      Pattern.compile("(?i)\\b(502|504|timed[ -]out|time[ -]?out)\\b|TimeoutException");
  private static final int PROBE_SECONDS = 10;

  private final Driver driver;
  private final String url;
  private final Optional<String> user;
  private final BearerTokens tokens;
  private @Nullable Connection connection;
  private String password = "";
  private boolean everConnected;

  public JdbcSession(Driver driver, String url, Optional<String> user, BearerTokens tokens) {
    this.driver = driver;
    this.url = url;
    this.user = user;
    this.tokens = tokens;
  }

  <T> T run(FailableFunction<Statement, T, SQLException> work) throws RemoteFailure {
    String token = tokens.current();
    try (Statement statement = connect(token).createStatement()) {
      return work.apply(statement);
    } catch (SQLException e) {
      String reason = Objects.requireNonNullElse(e.getMessage(), DocbergException.rootCause(e));
      String firstLine = reason.strip().lines().findFirst().orElse("");
      FailureKind kind = kindOf(e, firstLine + " " + DocbergException.rootCause(e));
      String withoutStackTrace = reason.replaceFirst("(?s)\\n\\s*at .*", "");
      close();
      throw new RemoteFailure(kind, tokens.quote(withoutStackTrace.replace(url, "--jdbc-url")));
    }
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException alreadyBroken) {
      // Every statement has committed by itself, so nothing depends on a clean goodbye.
    } finally {
      connection = null;
    }
  }

  private Connection connect(String token) throws SQLException {
    if (connection == null || !token.equals(password)) {
      close();
      Properties login = new Properties();
      user.ifPresent(name -> login.setProperty("user", name));
      login.setProperty("password", token);
      connection = driver.connect(url, login);
      password = token;
      everConnected = true;
    }
    return connection;
  }

  private FailureKind kindOf(SQLException failure, String reason) {
    String state = Objects.requireNonNullElse(failure.getSQLState(), "");
    if (state.startsWith("42") && !state.equals("42000")) {
      // A missing table, say, whose name could hold any of the words looked for below.
      return FailureKind.FINAL;
    } else if (state.startsWith("28") || UNAUTHORIZED.matcher(reason).find()) {
      return FailureKind.UNAUTHORIZED;
    } else if (TIMED_OUT.matcher(reason).find()) {
      return FailureKind.UNANSWERED;
    } else if (UNAVAILABLE.matcher(reason).find()) {
      return FailureKind.UNAVAILABLE;
    } else if (!everConnected) {
      // A server that has never answered is more likely misspelled than restarting.
      return FailureKind.FINAL;
    }
    boolean lost =
        state.startsWith("08")
            || failure instanceof SQLTransientException
            || failure instanceof SQLRecoverableException
            || failure.getCause() instanceof IOException
            || !isAlive();
    return lost ? FailureKind.UNANSWERED : FailureKind.FINAL;
  }

  private boolean isAlive() {
    try {
      return connection != null && connection.isValid(PROBE_SECONDS);
    } catch (SQLException e) {
      return false;
    }
  }
}
