package io.docberg.json.frame;

import io.docberg.json.normalize.Wrappers;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How to turn a file's bytes into documents. Immutable. */
public final class ReadSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The most that {@link #maxDocumentSize} can be. */
  public static final int LARGEST_DOCUMENT = 1 << 29;

  public static final ReadSettings DEFAULTS =
      new ReadSettings(Framing.AUTO, Optional.empty(), Optional.empty(), Wrappers.MONGO, 64 << 20);

  private final Framing framing;
  private final @Nullable String recordsAt;
  private final @Nullable String encoding;
  private final Wrappers wrappers;
  private final int maxDocumentSize;

  public ReadSettings(
      Framing framing,
      Optional<String> recordsAt,
      Optional<Charset> encoding,
      Wrappers wrappers,
      int maxDocumentSize) {
    this.framing = framing;
    this.recordsAt = recordsAt.orElse(null);
    this.encoding = encoding.map(Charset::name).orElse(null);
    this.wrappers = wrappers;
    this.maxDocumentSize = maxDocumentSize;
  }

  public Framing framing() {
    return framing;
  }

  /** Where the records are, as text for {@code JsonPath.parseRecordsAt}. */
  public Optional<String> recordsAt() {
    return Optional.ofNullable(recordsAt);
  }

  /** The encoding of files that have no byte order mark, if not UTF-8. */
  public Optional<Charset> encoding() {
    return Optional.ofNullable(encoding).map(Charset::forName);
  }

  public Wrappers wrappers() {
    return wrappers;
  }

  /** The most bytes that one record may take in its source. */
  public int maxDocumentSize() {
    return maxDocumentSize;
  }

  /** Whether reading may begin in the middle of a file. */
  public boolean allowsCuts() {
    return recordsAt == null && encoding == null && framing != Framing.ARRAY;
  }

  public ReadSettings withRecordsAt(Optional<String> other) {
    return new ReadSettings(framing, other, encoding(), wrappers, maxDocumentSize);
  }

  public ReadSettings withWrappers(Wrappers other) {
    return new ReadSettings(framing, recordsAt(), encoding(), other, maxDocumentSize);
  }
}
