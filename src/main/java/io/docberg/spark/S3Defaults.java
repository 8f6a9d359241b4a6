package io.docberg.spark;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * What docberg adds to Hadoop's defaults for S3, so that the habits of the AWS tools carry over.
 */
public final class S3Defaults {
  private static final String PROVIDERS = "fs.s3a.aws.credentials.provider";

  /** Hadoop's own chain, with {@code ~/.aws/credentials} before the instance's role. */
  private static final String USUAL_PLACES =
      String.join(
          ",",
          "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider",
          "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
          "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider",
          "software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider",
          "org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider");

  private S3Defaults() {}

  public static boolean serves(Path path) {
    String scheme = path.toUri().getScheme();
    return "s3a".equals(scheme) || "s3".equals(scheme);
  }

  /** Changes only what the user has left unset. */
  public static void addTo(Configuration configuration) {
    configuration.setIfUnset("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
    String[] sources = configuration.getPropertySources(PROVIDERS);
    if (sources != null && Arrays.asList(sources).contains("core-default.xml")) {
      configuration.set(PROVIDERS, USUAL_PLACES);
    }
  }
}
