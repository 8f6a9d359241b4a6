package io.docberg.table.merge;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The best so far among some rows of one key. Texts rank as numbers only if all of the key's rows
 * spell one, which is known at the end, so there is a leader for either case.
 */
final class BestCandidates {
  private final Consumer<MergeCandidate> losers;
  private @Nullable MergeCandidate byValue;
  private @Nullable MergeCandidate byNumber;
  private boolean othersSpellNumbers = true;
  private long count;

  /** {@code losers} hears once of each row that does not win. */
  BestCandidates(Consumer<MergeCandidate> losers) {
    this.losers = losers;
  }

  void add(MergeCandidate next) {
    MergeCandidate value = byValue;
    MergeCandidate number = byNumber;
    count++;
    if (value == null || number == null) {
      byValue = next;
      byNumber = next;
      return;
    }
    byValue = next.beats(value, false) ? next : value;
    byNumber = next.beats(number, true) ? next : number;
    discard(next);
    discard(value);
    if (!number.isSameRow(value)) {
      discard(number);
    }
  }

  long count() {
    return count;
  }

  boolean allSpellNumbers() {
    return othersSpellNumbers && spellsNumber(byValue) && spellsNumber(byNumber);
  }

  /** Gives the winner, if there was a row, and is ready for the next key. */
  @Nullable MergeCandidate close(boolean asNumbers) {
    MergeCandidate winner = asNumbers ? byNumber : byValue;
    MergeCandidate other = asNumbers ? byValue : byNumber;
    if (other != null && !other.isSameRow(winner)) {
      losers.accept(other);
    }
    byValue = null;
    byNumber = null;
    othersSpellNumbers = true;
    count = 0;
    return winner;
  }

  private void discard(MergeCandidate row) {
    if (!row.isSameRow(byValue) && !row.isSameRow(byNumber)) {
      othersSpellNumbers &= spellsNumber(row);
      losers.accept(row);
    }
  }

  private static boolean spellsNumber(@Nullable MergeCandidate row) {
    return row == null || Rank.asNumber(row.rank()) != null;
  }
}
