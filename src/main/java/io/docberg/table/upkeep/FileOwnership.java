package io.docberg.table.upkeep;

import org.apache.iceberg.Table;

/** Which files are a table's own to delete, by the rules that maintenance follows. */
public final class FileOwnership {
  private final ForeignFiles foreign;

  public FileOwnership(Table table) {
    this.foreign = new ForeignFiles(table);
  }

  /** Notes what only the snapshots tell, before they expire. */
  public void remember() {
    foreign.remember();
  }

  /** Whether a file that a snapshot has is the table's own, and not registered. */
  public boolean owns(String file) {
    return foreign.mayExpire(file);
  }

  /** Whether a file that no snapshot has was registered, or lists those that were. */
  public boolean keeps(String file) {
    return foreign.isKnown(file);
  }

  /** Whether a file that no snapshot has was left by one of the table's writers. */
  public boolean isOrphan(String file) {
    return foreign.isLeftByAWriter(file);
  }
}
