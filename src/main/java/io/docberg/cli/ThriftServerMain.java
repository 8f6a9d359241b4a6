package io.docberg.cli;

import io.docberg.error.DocbergException;
import io.docberg.error.Secrets;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.Option;
import io.docberg.job.command.Values;
import io.docberg.spark.S3Defaults;
import io.docberg.spark.SessionRequest;
import io.docberg.spark.SessionSettings;
import io.docberg.spark.version.SparkVersion;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.util.Utils;

/** Where {@code submit/thrift-server} enters: Spark's Thrift Server, with docberg's settings. */
public final class ThriftServerMain {
  private static final String SERVER = "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2";

  private static final Option<String> HOST =
      Option.text("host", "ADDRESS", "The address to listen on. The server asks for no password.")
          .orElse("127.0.0.1");
  private static final Option<Integer> PORT =
      Option.of("port", "N", "The port to listen on.", ThriftServerMain::port).orElse("10000");

  private static final Command COMMAND =
      new Command(
          "thrift-server",
          "Run Spark's Thrift Server in the foreground, with docberg's SQL extension.",
          List.of(
              HOST,
              PORT,
              CommonOptions.WAREHOUSE,
              CommonOptions.CATALOG_DB,
              CommonOptions.MASTER,
              CommonOptions.CONF,
              CommonOptions.PROPERTIES_FILE,
              CommonOptions.VERBOSE),
          List.of("--warehouse /data/warehouse --port 10000"),
          (context, arguments, results) -> {});

  private ThriftServerMain() {}

  public static void main(String[] words) throws ReflectiveOperationException {
    try {
      SparkVersion.requireRightJar();
      Optional<Invocation> invocation = Syntax.parseAlone(COMMAND, words, System.out::println);
      if (invocation.isPresent()) {
        serve(invocation.get());
      }
    } catch (DocbergException e) {
      System.err.println(Secrets.NONE.hide(e.message().toString()));
      System.exit(Program.exitStatus(e));
    }
  }

  private static void serve(Invocation invocation) throws ReflectiveOperationException {
    Arguments arguments = invocation.arguments();
    String address = arguments.get(HOST) + ":" + arguments.get(PORT);
    SessionRequest request = CommonOptions.sessionRequest(invocation);
    SessionSettings settings = SessionSettings.of(request);
    Secrets secrets = SessionSettings.secretsOf(request);
    Logging.configureServer(arguments.get(CommonOptions.VERBOSE), secrets);
    Map<String, String> values = new HashMap<>(settings.values());
    serverDefaults().forEach(values::putIfAbsent);
    S3Defaults.missingFrom(new Configuration())
        .forEach((key, value) -> values.putIfAbsent("spark.hadoop." + key, value));
    values.put("spark.app.name", "docberg Thrift Server");
    values.forEach(System::setProperty);
    String[] options = {
      "--hiveconf", "hive.server2.thrift.bind.host=" + arguments.get(HOST),
      "--hiveconf", "hive.server2.thrift.port=" + arguments.get(PORT)
    };
    try {
      // The server's jar is in every Spark installation, and not in Maven Central.
      Class.forName(SERVER).getMethod("main", String[].class).invoke(null, (Object) options);
    } catch (InvocationTargetException e) {
      throw secrets.hide(DocbergException.explain("start the Thrift Server on " + address, e));
    }
    System.err.println("Serving jdbc:hive2://" + address);
    settings.warehouse().ifPresent(folder -> System.err.println("Warehouse: " + folder));
  }

  /** Keeps Hive's own metastore, which no Iceberg table needs, out of the working directory. */
  private static Map<String, String> serverDefaults() {
    String scratch = Utils.createTempDir().getPath();
    return Map.of(
        "spark.sql.catalogImplementation", "in-memory",
        "spark.sql.warehouse.dir", scratch + "/warehouse",
        "spark.hadoop.hive.exec.scratchdir", scratch + "/hive",
        "spark.hadoop.hive.server2.enable.doAs", "false",
        "derby.stream.error.file", scratch + "/derby.log");
  }

  private static int port(String text) {
    int port = Values.count(text);
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException("a port from 1 to 65535");
    }
    return port;
  }
}
