package io.docberg.source;

import io.docberg.error.DocbergException;
import io.docberg.error.Secrets;
import io.docberg.source.s3.S3Access;
import io.docberg.source.s3.S3Probe;
import io.docberg.spark.S3Defaults;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;

/**
 * One call's way to its files, on the driver and in tasks. Whoever makes or deserializes one closes
 * it; the file systems that it hands out are its own to close.
 *
 * <p>Hadoop caches one file system for each bucket, with the keys of whoever came first. So a call
 * that brings its own S3 access gets file systems that are outside that cache.
 */
public final class Storage implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1L;

  /** A plain map travels to tasks much faster than a Hadoop configuration does. */
  private final Map<String, String> settings;

  private final S3Access access;
  private final transient Configuration shared;
  private final transient Map<String, FileSystem> ownByBucket = new HashMap<>();
  private final transient Set<String> probed = new HashSet<>();
  private final transient boolean probes = TaskContext.get() == null;

  public Storage(Configuration base, S3Access access) {
    this(settingsOf(base), access);
  }

  private Storage(Map<String, String> settings, S3Access access) {
    this.settings = settings;
    this.access = access;
    this.shared = configurationOf(settings);
  }

  /**
   * The file system of a path. Local files are read and written without checksum files. On the
   * driver, the first use of an S3 bucket fails quickly if the bucket cannot be reached.
   */
  public synchronized FileSystem fileSystem(Path path) throws IOException {
    if (S3Defaults.serves(path)) {
      String bucket = bucket(path);
      if (probes && !probed.contains(bucket)) {
        S3Probe.check(path, configuration(path));
        probed.add(bucket);
      }
      // What Hadoop does not cache, it would make anew at each call and never close.
      if (!access.isEmpty() || shared.getBoolean(uncached(path), false)) {
        String root = path.toUri().getScheme() + "://" + bucket;
        if (!ownByBucket.containsKey(root)) {
          ownByBucket.put(root, S3Defaults.open(URI.create(root), configuration(path)));
        }
        return ownByBucket.get(root);
      }
      // The Thrift Server closes a user's cached file systems at the end of a connection.
      return S3Defaults.keepDefaultChainOpen(path.getFileSystem(shared), shared);
    }
    Secrets.refuseInPath(path.toString());
    FileSystem fileSystem = path.getFileSystem(shared);
    return fileSystem instanceof LocalFileSystem local ? local.getRaw() : fileSystem;
  }

  /**
   * Settings for libraries such as Parquet's and ORC's. Hand them the {@link #fileSystem} too: one
   * that they open themselves with a call's own keys is never closed.
   */
  public Configuration configuration(Path path) {
    if (access.isEmpty() || !S3Defaults.serves(path)) {
      return shared;
    }
    Configuration own = configurationOf(access.applyTo(settings, bucket(path)));
    own.setBoolean(uncached(path), true);
    return own;
  }

  @Override
  public synchronized void close() {
    ownByBucket.values().forEach(IOUtils::closeStream);
    ownByBucket.clear();
  }

  /** Rebuilds the transient fields after deserializing. */
  private Object readResolve() {
    return new Storage(settings, access);
  }

  private static String uncached(Path path) {
    return "fs." + path.toUri().getScheme() + ".impl.disable.cache";
  }

  private static String bucket(Path path) {
    String authority = String.valueOf(path.toUri().getAuthority());
    if (authority.contains("@") || authority.contains(":")) {
      throw DocbergException.usage(
          "Cannot use an S3 path with keys or a port in it. Write s3a://BUCKET/PATH.");
    }
    if (path.toUri().getHost() == null) {
      throw DocbergException.usage(
          "Cannot use %s: it names no valid bucket. Write s3a://BUCKET/PATH.", path);
    }
    return authority;
  }

  private static Map<String, String> settingsOf(Configuration base) {
    Configuration completed = new Configuration(base);
    S3Defaults.addTo(completed);
    Map<String, String> settings = new HashMap<>();
    completed.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    return settings;
  }

  /** Without Hadoop's files behind it, from which a setting that was taken out would come back. */
  private static Configuration configurationOf(Map<String, String> settings) {
    Configuration configuration = new Configuration(false);
    settings.forEach(configuration::set);
    return configuration;
  }
}
