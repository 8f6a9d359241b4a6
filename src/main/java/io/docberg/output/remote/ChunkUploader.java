package io.docberg.output.remote;

import io.docberg.error.DocbergException;
import io.docberg.output.remote.Journal.Pending;
import io.docberg.output.remote.RemoteFailure.FailureKind;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Gets each chunk into the table once. The warehouse may load a file as often as it is asked to, so
 * after any answer but the expected one the table's row count decides what has happened.
 */
public final class ChunkUploader {
  private final Stage stage;
  private final RemoteTable table;
  private final Journal journal;
  private final Retries retries;

  private final boolean register;
  private OptionalLong expectedCount = OptionalLong.empty();

  /** Whether a statement for the pending chunk went unanswered, and so could still take effect. */
  private boolean inFlight;

  public ChunkUploader(Stage stage, RemoteTable table, Journal journal, boolean register) {

    this.stage = stage;
    this.table = table;
    this.journal = journal;
    this.retries = table.retries();
    this.register = register;
  }

  /** Brings the journal into line with the table, before anything is sent. */
  public void reconcile() {
    Optional<Pending> inDoubt = journal.pending();
    boolean expectsRows =
        inDoubt.map(chunk -> chunk.rowsBefore() > 0).orElse(!journal.done().files().isEmpty());
    if (expectsRows && table.count() == 0) {
      // The table was emptied or made anew, so nothing that was pushed is in it.
      journal.reach(Checkpoint.NONE);
    } else {
      inDoubt.ifPresent(
          chunk -> journal.reach(arrivesLate(chunk) ? chunk.after() : journal.done()));
    }
  }

  /** Sends the journal's chunk file, and then moves the journal to {@code after}. */
  public void deliver(String filename, long rows, Checkpoint after) {
    String stageRef =
        retries.run(
            "upload " + filename, () -> stage.upload(journal.chunkFile(), after.runId(), filename));
    Pending chunk = new Pending(stageRef, rows, table.count(), after);
    if (expectedCount.isPresent() && expectedCount.getAsLong() != chunk.rowsBefore()) {
      retries
          .warnings()
          .warn(
              "%s has %,d rows, not the %,d that the last chunk left: another writer changed it, or the warehouse loaded that chunk twice.",
              table.name(), chunk.rowsBefore(), expectedCount.getAsLong());
    }
    inFlight = false;
    journal.reach(retries.run("load " + filename + " into " + table.name(), () -> load(chunk)));
    expectedCount = OptionalLong.of(chunk.rowsBefore() + rows);
  }

  private Checkpoint load(Pending chunk) throws RemoteFailure {
    journal.expect(chunk);
    try {
      OptionalLong affected = table.load(chunk.stageRef(), register);
      if (!inFlight && affected.equals(OptionalLong.of(chunk.rows()))) {
        return chunk.after();
      }
      throw new RemoteFailure(
          FailureKind.FINAL,
          "the chunk has %,d rows, but rows_affected is %s and the table did not grow.",
          chunk.rows(),
          affected.isPresent() ? affected.getAsLong() : "missing");
    } catch (RemoteFailure failure) {
      boolean unanswered = failure.kind() == FailureKind.UNANSWERED;
      inFlight |= unanswered;
      if (unanswered ? arrivesLate(chunk) : hasArrived(chunk)) {
        return chunk.after();
      }
      if (!inFlight) {
        journal.reach(journal.done());
      }
      throw failure;
    }
  }

  private boolean arrivesLate(Pending chunk) {
    if (hasArrived(chunk)) {
      return true;
    }
    retries.awaitInFlight();
    return hasArrived(chunk);
  }

  private boolean hasArrived(Pending chunk) {
    long count = table.count();
    long grown = count - chunk.rowsBefore();
    if (grown != 0 && grown != chunk.rows()) {
      throw DocbergException.other(
          null,
          """
          Cannot tell whether %s was loaded once: it has %,d rows, and %s went from %,d rows to %,d.
          See what else changed the table. Then, in %s, set "rowsBefore" to %d if the chunk's rows \
          are in the table, or to %d if they are not.""",
          chunk.stageRef(),
          chunk.rows(),
          table.name(),
          chunk.rowsBefore(),
          count,
          journal.file(),
          count - chunk.rows(),
          count);
    }
    return grown != 0;
  }
}
