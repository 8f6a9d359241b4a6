package io.docberg.source.range;

import io.docberg.source.FileFormat;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.codec.ReadAhead;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A file, or a range of one, that a task reads on its own. What the ranges of a file deliver, in
 * order, is exactly the file's decompressed bytes, cut only between records.
 */
public final class FileRange implements Serializable {
  private static final long serialVersionUID = 1L;

  private final SourceFile file;
  private final @Nullable FileFormat forcedFormat;
  private final boolean inPathOrder;
  private final int index;
  private final Extent extent;
  private final boolean hasSpareCore;

  FileRange(
      SourceFile file,
      Optional<FileFormat> forcedFormat,
      boolean inPathOrder,
      int index,
      Extent extent,
      boolean hasSpareCore) {
    this.file = file;
    this.forcedFormat = forcedFormat.orElse(null);
    this.inPathOrder = inPathOrder;
    this.index = index;
    this.extent = extent;
    this.hasSpareCore = hasSpareCore;
  }

  /** A whole file, for a reader that runs outside Spark and needs no plan. */
  public static FileRange whole(SourceFile file, Optional<FileFormat> forcedFormat) {
    return new FileRange(
        file, forcedFormat, false, 0, Extent.whole(file), file.size() > ReadAhead.WORTHWHILE_SIZE);
  }

  public SourceFile file() {
    return file;
  }

  /** The format that the user forced, else the one that the file's name tells. */
  public FileFormat format() {
    return forcedFormat().orElseGet(() -> FileFormat.of(file));
  }

  public Optional<FileFormat> forcedFormat() {
    return Optional.ofNullable(forcedFormat);
  }

  public boolean inPathOrder() {
    return inPathOrder;
  }

  /** The place among all ranges of the plan, by file and then position, from 0. */
  public int index() {
    return index;
  }

  /** Whether this is the first range of its file. */
  public boolean isFirst() {
    return extent.start() == 0;
  }

  /** Where the range begins, in stored bytes. */
  public long start() {
    return extent.start();
  }

  /** The range's length, in stored bytes. */
  public long length() {
    return extent.length();
  }

  /**
   * Prepares to read the range; the file is touched only when the first part is asked for.
   *
   * @param storedBytesRead told, on the reading thread, of each further run of the range's stored
   *     bytes
   */
  public RangeInput open(Storage storage, LongConsumer storedBytesRead) {
    return new RangeInput(storage, this, storedBytesRead);
  }

  Extent extent() {
    return extent;
  }

  /** Whether a core is idle, so that decompressing and writing should have threads of their own. */
  public boolean hasSpareCore() {
    return hasSpareCore;
  }
}
