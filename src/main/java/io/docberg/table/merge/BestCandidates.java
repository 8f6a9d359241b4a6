package io.docberg.table.merge;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The best so far among some rows of one key. Texts rank as numbers only if all of the key's rows
 * spell one, which is known at the end, so there is a leader for either case.
 */
final class BestCandidates {
  private final Consumer<MergeCandidate> beaten;
  private @Nullable MergeCandidate byValue;
  private @Nullable MergeCandidate byNumber;
  private boolean othersSpellNumbers = true;
  private long count;

  /** {@code beaten} hears once of each row that does not win. */
  BestCandidates(Consumer<MergeCandidate> beaten) {
    this.beaten = beaten;
  }

  void enter(MergeCandidate next) {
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
    leave(next);
    leave(value);
    if (!number.isSameRow(value)) {
      leave(number);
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
      beaten.accept(other);
    }
    byValue = null;
    byNumber = null;
    othersSpellNumbers = true;
    count = 0;
    return winner;
  }

  private void leave(MergeCandidate row) {
    if (!row.isSameRow(byValue) && !row.isSameRow(byNumber)) {
      othersSpellNumbers &= spellsNumber(row);
      beaten.accept(row);
    }
  }

  private static boolean spellsNumber(@Nullable MergeCandidate row) {
    return row == null || Rank.asNumber(row.rank()) != null;
  }
}
