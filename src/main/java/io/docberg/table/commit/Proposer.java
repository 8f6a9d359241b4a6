package io.docberg.table.commit;

import io.docberg.table.io.Change;
import java.util.Map;

/** Makes the snapshot that carries a change, with whatever else a kind of table keeps. */
@FunctionalInterface
public interface Proposer {
  /** A snapshot with nothing but the change. */
  Proposer PLAIN = (committer, attempt, change) -> new Proposal(change, false, Map.of());

  Proposal propose(Committer committer, CommitAttempt attempt, Change change);
}
