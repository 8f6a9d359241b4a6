package io.docberg.job.erase;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.job.command.JobContext;
import java.util.regex.Pattern;

/** Removes documents for good: from a table, its rejects, its flat tables and all their history. */
public final class Erase {
  private static final Pattern PARTITION_VALUE = Pattern.compile("(?<=/)([^/=\\s]+=)[^/\\s]+");

  private Erase() {}

  /** Running it again finishes a run that failed or was killed. */
  public static EraseReceipt run(JobContext context, EraseRequest request) {
    Erasure erasure = null;
    try {
      erasure =
          new Erasure(
              context.spark(),
              request,
              warning -> context.reporter().warn(withoutPartitions(warning)));
      return erasure.run();
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare.
      DocbergException failure = DocbergException.explain("erase from " + request.table(), e);
      if (erasure != null && erasure.hasBegun()) {
        failure = failure.followedBy("The erasure is not complete. Run it again to finish it.");
      }
      throw failure.reworded(withoutPartitions(failure.message()));
    }
  }

  /** The location of a file may have a value that is being erased. */
  private static String withoutPartitions(String text) {
    return PARTITION_VALUE.matcher(text).replaceAll("$1***");
  }

  private static Message withoutPartitions(Message message) {
    return message.mapTexts(Erase::withoutPartitions, Erase::withoutPartitions);
  }
}
