package io.docberg.source.range;

import io.docberg.source.codec.RangeChecksums;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a task learned of its range's integrity that only the driver can check. */
public final class ReadProof implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The proof of a range that needs no other range to be checked. */
  public static final ReadProof NONE = new ReadProof(null);

  private final @Nullable RangeChecksums checksums;

  ReadProof(@Nullable RangeChecksums checksums) {
    this.checksums = checksums;
  }

  Optional<RangeChecksums> checksums() {
    return Optional.ofNullable(checksums);
  }
}
