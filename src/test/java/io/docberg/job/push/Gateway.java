package io.docberg.job.push;

import io.docberg.testing.ThriftServer;
import io.docberg.testing.TokenIssuer;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;

/**
 * A JDBC driver in front of the real Thrift Server, which wants a good token as the password and
 * lets a test come between a loading statement and the server. The server's own skipping of loaded
 * files is off, so a repeated COPY shows as duplicates.
 */
final class Gateway implements Driver, AutoCloseable {
  static final String URL = "jdbc:gateway:test";
  static final Map<String, String> SESSION =
      Map.of(
          "spark.docberg.stage.uploads",
          "s3a://" + PresignService.BUCKET,
          "spark.docberg.copy.skip-loaded",
          "false");

  /** What happens in place of a statement. */
  @FunctionalInterface
  interface Fault {
    boolean execute(Statement real, String sql) throws SQLException;
  }

  private final Map<Integer, Fault> faults = new HashMap<>();
  private final List<String> loads = new ArrayList<>();
  private final TokenIssuer issuer;
  private int refusals;

  Gateway(TokenIssuer issuer) throws SQLException {
    this.issuer = issuer;
    DriverManager.registerDriver(this);
  }

  /** Changes what a COPY or REGISTER statement does; the first is number 1. */
  void onLoad(int number, Fault fault) {
    faults.put(number, fault);
  }

  List<String> loads() {
    return loads;
  }

  /** How often a token was not good. */
  int refusals() {
    return refusals;
  }

  @Override
  public Connection connect(String url, Properties login) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    String password = login.getProperty("password");
    authenticate(password);
    Connection real = ThriftServer.shared().connect();
    for (Map.Entry<String, String> setting : SESSION.entrySet()) {
      ThriftServer.query(real, "SET `" + setting.getKey() + "`=" + setting.getValue());
    }
    return proxy(
        Connection.class,
        (method, arguments) ->
            method.getName().equals("createStatement")
                ? guard(real.createStatement(), password)
                : method.invoke(real, arguments));
  }

  private Statement guard(Statement real, String password) {
    return proxy(
        Statement.class,
        (method, arguments) -> {
          if (method.getName().startsWith("execute")) {
            authenticate(password);
            String sql = (String) arguments[0];
            if (sql.matches("(COPY|REGISTER) .*")) {
              loads.add(sql);
              return faults.getOrDefault(loads.size(), Statement::execute).execute(real, sql);
            }
          }
          return method.invoke(real, arguments);
        });
  }

  private void authenticate(String password) throws SQLException {
    if (!issuer.token().equals(password)) {
      refusals++;
      throw new SQLException("HTTP 401 for " + password);
    }
  }

  private interface Calls {
    Object answer(Method method, Object[] arguments) throws Exception;
  }

  private static <T> T proxy(Class<T> type, Calls calls) {
    return type.cast(
        Proxy.newProxyInstance(
            Gateway.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return calls.answer(method, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(this);
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.equals(URL);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties login) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getGlobal();
  }
}
