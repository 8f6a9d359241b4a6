package io.docberg.output.remote;

import java.util.Map;
import java.util.UUID;

/**
 * How far the pushes to a table have come: all up to here is in the table or in the rejects file.
 *
 * @param runId names the latest run's folder in the stage and its rejects file
 * @param finished whether that run reached its end
 * @param chunks how many chunks that run has sent
 * @param records how many records that run has read
 * @param rejected how many of those were bad
 * @param rejectBytes the length of that run's rejects file
 * @param files by URI, of all runs
 */
public record Checkpoint(
    String runId,
    boolean finished,
    long chunks,
    long records,
    long rejected,
    long rejectBytes,
    Map<String, FileMark> files) {

  /**
   * How much of a file is done.
   *
   * @param identity the file's size and version
   * @param reading the options by which its records were counted and made into rows
   */
  public record FileMark(String identity, String reading, long records, boolean whole) {}

  static final Checkpoint NONE = new Checkpoint("", true, 0, 0, 0, 0, Map.of());

  public Checkpoint {
    files = Map.copyOf(files);
  }

  /** Where the next run starts from: this one's place if it was interrupted, else a new run's. */
  public Checkpoint continuedWith(Map<String, FileMark> marks) {
    return finished
        ? new Checkpoint(UUID.randomUUID().toString(), false, 0, 0, 0, 0, marks)
        : new Checkpoint(runId, false, chunks, records, rejected, rejectBytes, marks);
  }
}
