package io.docberg.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.encryption.EncryptionUtil;
import org.apache.iceberg.encryption.KeyManagementClient;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Iceberg's JDBC catalog as {@code faulty}, in which a test can act at each step of a commit: "find
 * TABLE", "write PATH", "delete PATH", "swap TABLE" and "swapped TABLE". Like the Hive catalog, it
 * encrypts a table that has a key.
 */
public final class FaultyCatalog extends JdbcCatalog {
  private static final Consumer<String> NONE = step -> {};
  private static volatile Consumer<String> hook = NONE;

  /** The name of a new table, in a namespace of its own. */
  public static String newTable() {
    Path folder = SharedSpark.warehouse().resolve("faulty");
    Map.of(
            "",
            "org.apache.iceberg.spark.SparkCatalog",
            ".catalog-impl",
            FaultyCatalog.class.getName(),
            ".io-impl",
            Storage.class.getName(),
            ".uri",
            "jdbc:sqlite:" + folder + ".db?synchronous=OFF",
            ".jdbc.schema-version",
            "V1",
            ".warehouse",
            "file://" + folder,
            ".cache-enabled",
            "false")
        .forEach(
            (key, value) ->
                SharedSpark.session().conf().set("spark.sql.catalog.faulty" + key, value));
    return "faulty." + SharedSpark.newNamespace() + ".t";
  }

  /** Runs something with a hook on every step. */
  public static <T> T with(Consumer<String> onStep, Supplier<T> work) {
    hook = onStep;
    try {
      return work.get();
    } finally {
      hook = NONE;
    }
  }

  /** A hook that acts at the first step that matches, and not at the steps of that action. */
  public static Consumer<String> once(String step, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    return passed -> {
      if (passed.matches(step) && !done.getAndSet(true)) {
        action.run();
      }
    };
  }

  /** A hook by which the first step that matches and all later ones fail, as for a dead process. */
  public static Consumer<String> dyingAt(String step) {
    AtomicBoolean dead = new AtomicBoolean();
    return passed -> {
      if (dead.get() || passed.matches(step)) {
        dead.set(true);
        throw new UncheckedIOException(new IOException("no answer"));
      }
    };
  }

  @Override
  public Table loadTable(TableIdentifier table) {
    hook.accept("find " + table.name());
    return super.loadTable(table);
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    return wrap(super.newTableOps(table), table.name());
  }

  private static TableOperations wrap(TableOperations real, String name) {
    return (TableOperations)
        Proxy.newProxyInstance(
            FaultyCatalog.class.getClassLoader(),
            new Class<?>[] {TableOperations.class},
            (self, method, arguments) -> {
              try {
                return switch (method.getName()) {
                  case "commit" -> {
                    hook.accept("swap " + name);
                    method.invoke(real, arguments);
                    hook.accept("swapped " + name);
                    yield null;
                  }
                  case "temp" -> wrap(real.temp((TableMetadata) arguments[0]), name);
                  case "encryption" -> encryption(real).orElseGet(real::encryption);
                  case "io" ->
                      encryption(real)
                          .<FileIO>map(keys -> EncryptingFileIO.combine(real.io(), keys))
                          .orElseGet(real::io);
                  default -> method.invoke(real, arguments);
                };
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static Optional<EncryptionManager> encryption(TableOperations table) {
    return Optional.ofNullable(table.current())
        .filter(metadata -> metadata.properties().containsKey("encryption.key-id"))
        .map(
            metadata ->
                EncryptionUtil.createEncryptionManager(
                    metadata.encryptionKeys(), metadata.properties(), new Keys()));
  }

  /** A key service that has one key, and a weak one. */
  public static final class Keys implements KeyManagementClient {
    @Override
    public ByteBuffer wrapKey(ByteBuffer key, String wrappingKeyId) {
      byte[] bytes = ByteBuffers.toByteArray(key).clone();
      ArrayUtils.reverse(bytes);
      return ByteBuffer.wrap(bytes);
    }

    @Override
    public ByteBuffer unwrapKey(ByteBuffer wrapped, String wrappingKeyId) {
      return wrapKey(wrapped, wrappingKeyId);
    }

    @Override
    public void initialize(Map<String, String> properties) {}
  }

  /** The catalog's files. */
  public static final class Storage extends HadoopFileIO {
    @Override
    public OutputFile newOutputFile(String path) {
      hook.accept("write " + path);
      return super.newOutputFile(path);
    }

    @Override
    public void deleteFile(String path) {
      hook.accept("delete " + path);
      super.deleteFile(path);
    }

    @Override
    public void deletePrefix(String prefix) {
      hook.accept("delete " + prefix);
      super.deletePrefix(prefix);
    }
  }
}
