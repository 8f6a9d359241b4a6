package io.docberg.spark;

import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;

/**
 * What docberg adds to Hadoop's defaults for S3, so that the habits of the AWS tools carry over.
 */
public final class S3Defaults {
  private static final String PROVIDERS = "fs.s3a.aws.credentials.provider";
  private static final String SCHEME = "fs.s3.impl";

  private static final String KEYS_IN_SETTINGS =
      "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,";
  private static final String DEFAULT_CHAIN =
      "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider";

  /** Before Hadoop 3.4, S3A runs on version 1 of the SDK. */
  private static final String OLD_DEFAULT_CHAIN =
      "com.amazonaws.auth.DefaultAWSCredentialsProviderChain";

  /** S3A counts the holds on its keys, and each of its clients lets go of some as it closes. */
  private static final int HOLDS_ON_CHAIN = 16;

  /** The file systems that have those holds. */
  private static final Set<FileSystem> HELD =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private S3Defaults() {}

  public static boolean serves(Path path) {
    String scheme = path.toUri().getScheme();
    return "s3a".equals(scheme) || "s3".equals(scheme);
  }

  /** Changes only what the user has left unset. */
  public static void addTo(Configuration configuration) {
    missingFrom(configuration).forEach(configuration::set);
  }

  /** The defaults for what the user has left unset. */
  public static Map<String, String> missingFrom(Configuration configuration) {
    Map<String, String> missing = new HashMap<>();
    if (configuration.get(SCHEME) == null) {
      missing.put(SCHEME, "org.apache.hadoop.fs.s3a.S3AFileSystem");
    }
    String[] sources = configuration.getPropertySources(PROVIDERS);
    if (sources != null && Arrays.asList(sources).contains("core-default.xml")) {
      boolean old = configuration.get(PROVIDERS).contains("com.amazonaws.");
      missing.put(PROVIDERS, KEYS_IN_SETTINGS + (old ? OLD_DEFAULT_CHAIN : DEFAULT_CHAIN));
    }
    return missing;
  }

  /** A file system outside Hadoop's cache, for the caller to close. */
  public static FileSystem open(URI uri, Configuration configuration) throws IOException {
    return keepDefaultChainOpen(FileSystem.newInstance(uri, configuration), configuration);
  }

  /**
   * Keeps a file system from closing the SDK's default chain, of which the process has only one,
   * and which could then renew no keys. A provider of our own that ignores closing would be
   * simpler, but S3A looks for providers with its own class loader, which may not see docberg's
   * jar.
   */
  public static FileSystem keepDefaultChainOpen(FileSystem store, Configuration configuration) {
    if (configuration.get(PROVIDERS, "").contains(DEFAULT_CHAIN)
        && store instanceof S3AFileSystem s3
        && HELD.add(store)) {
      for (int hold = 0; hold < HOLDS_ON_CHAIN; hold++) {
        s3.shareCredentials("the default chain outlives this file system");
      }
    }
    return store;
  }
}
