package io.docberg.ingest;

import java.io.Serializable;

/** What a load does when its source is not as it was. */
public record FailurePolicy(ChangedFiles changed, DamagedFiles damaged, OnDrift drift)
    implements Serializable {
  public static final FailurePolicy USUAL =
      new FailurePolicy(ChangedFiles.FAIL, DamagedFiles.FAIL, OnDrift.IGNORE);

  /** For a file that an append has loaded, and finds in another version. */
  public enum ChangedFiles {
    FAIL,
    SKIP,
    REPLACE
  }

  /** For a file that cannot be read as a whole. */
  public enum DamagedFiles {
    FAIL,
    SKIP
  }

  /** For a path, or a kind of value there, that the table has not had. */
  public enum OnDrift {
    IGNORE,
    WARN,
    FAIL
  }
}
