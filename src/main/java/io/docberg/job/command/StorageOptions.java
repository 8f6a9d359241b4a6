package io.docberg.job.command;

import io.docberg.source.s3.S3Access;
import java.util.List;

/** The options of every command that touches files. */
public final class StorageOptions {
  public static final Option<String> S3_ENDPOINT =
      Option.text("s3-endpoint", "URL", "The S3 service of the files, if it is not AWS.");
  public static final Option<String> S3_REGION =
      Option.text("s3-region", "REGION", "The S3 region of the files.");
  public static final Option<String> S3_ACCESS_KEY =
      Option.secretText("s3-access-key", "The S3 access key, for this call alone.");
  public static final Option<String> S3_SECRET_KEY =
      Option.secretText("s3-secret-key", "The S3 secret key, for this call alone.");

  public static final List<Option<?>> ALL =
      List.of(S3_ENDPOINT, S3_REGION, S3_ACCESS_KEY, S3_SECRET_KEY);

  private StorageOptions() {}

  public static S3Access from(Arguments arguments) {
    return S3Access.of(
        arguments.find(S3_ENDPOINT),
        arguments.find(S3_REGION),
        arguments.find(S3_ACCESS_KEY),
        arguments.find(S3_SECRET_KEY));
  }
}
