package io.docberg.source.s3;

import io.docberg.error.DocbergException;
import io.docberg.spark.S3Defaults;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.UnknownStoreException;
import org.apache.hadoop.fs.s3a.auth.NoAuthWithAWSException;

/**
 * Asks S3 about a path once, with a short timeout. S3A retries for minutes, which is right in
 * mid-load and wrong for a mistyped endpoint.
 */
public final class S3Probe {
  private static final int TIMEOUT_SECONDS = 15;

  private S3Probe() {}

  /** Returns if the store answers and accepts the keys; the path need not exist. */
  public static void check(Path path, Configuration configuration) throws InterruptedIOException {
    String bucket = path.toUri().getHost();
    String endpoint =
        configuration.getTrimmed(
            "fs.s3a.bucket." + bucket + ".endpoint",
            configuration.getTrimmed("fs.s3a.endpoint", ""));
    String store = endpoint.isEmpty() ? "AWS" : endpoint;
    FutureTask<Boolean> answer =
        new FutureTask<>(() -> exists(path, withFewRetries(configuration)));
    Thread thread = new Thread(answer, "docberg-s3-probe");
    thread.setDaemon(true);
    thread.start();
    try {
      answer.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw DocbergException.other("Cannot reach " + path + ": " + reason(e, bucket, store), e);
    } catch (TimeoutException e) {
      throw DocbergException.other(
          "Cannot reach %s: %s has not served a request in %d seconds. Check the endpoint."
              .formatted(path, store, TIMEOUT_SECONDS),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      answer.cancel(true);
    }
  }

  /** Leaves alone the retries of a throttled request: a store that says 503 is there. */
  private static Configuration withFewRetries(Configuration configuration) {
    Configuration withFewRetries = new Configuration(configuration);
    withFewRetries.set("fs.s3a.attempts.maximum", "1");
    withFewRetries.set("fs.s3a.retry.limit", "3");
    withFewRetries.set("fs.s3a.retry.interval", "100ms");
    return withFewRetries;
  }

  private static boolean exists(Path path, Configuration configuration) throws IOException {
    try (FileSystem store = S3Defaults.open(path.toUri(), configuration)) {
      // S3A takes a bucket's root for granted, without asking.
      if (path.toUri().getPath().length() <= 1) {
        return store.listStatusIterator(new Path(path, "/")).hasNext();
      }
      return store.getFileStatus(path) != null;
    } catch (FileNotFoundException absent) {
      return false;
    }
  }

  private static String reason(Throwable thrown, String bucket, String store) {
    if (causedBy(thrown, NoAuthWithAWSException.class)) {
      return "no S3 keys were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or renew the sign-in of the profile or role; in SQL, give s3_access_key and s3_secret_key.";
    } else if (causedBy(thrown, AccessDeniedException.class)) {
      return "access denied by " + store + ". Check the keys and their permissions.";
    } else if (causedBy(thrown, UnknownStoreException.class)) {
      return "the bucket %s does not exist at %s.".formatted(bucket, store);
    } else if (causedBy(thrown, UnknownHostException.class)) {
      return "the host name of " + store + " is unknown. Check the endpoint.";
    }
    return "%s failed with \"%s\". Check the endpoint and the region."
        .formatted(store, DocbergException.rootCause(thrown));
  }

  private static boolean causedBy(Throwable thrown, Class<? extends Throwable> type) {
    return ExceptionUtils.indexOfType(thrown, type) >= 0;
  }
}
