package io.docberg.source.range;

import io.docberg.source.SourceFile;
import io.docberg.source.StandardInput;
import io.docberg.source.codec.GzipStream;
import io.docberg.source.codec.RangeChecksums;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The ranges of a read, grouped into tasks.
 *
 * @param tasks each task's ranges; all of them in turn are in the order of {@link
 *     FileRange#index()}
 */
public record ReadPlan(List<List<FileRange>> tasks) {
  public List<FileRange> ranges() {
    return tasks.stream().flatMap(List::stream).toList();
  }

  /** Whether there are fewer tasks than cores, and enough work to keep further threads busy. */
  public boolean hasSpareCore() {
    return ranges().stream().anyMatch(FileRange::hasSpareCore);
  }

  /** Whether every file can be read more than once. */
  public boolean isRereadable() {
    return ranges().stream().allMatch(range -> range.file().isRereadable());
  }

  /** Runs a pass over the ranges, and leaves all of them to be read again. */
  public <T> T preview(Supplier<T> pass) {
    return isRereadable() ? pass.get() : StandardInput.preview(pass);
  }

  /**
   * Checks the CRC and length of every gzip member that was read in several ranges.
   *
   * @param found one for each range, in order
   */
  public void verify(List<RangeChecksums> found) {
    Map<SourceFile, List<RangeChecksums>> byFile = new LinkedHashMap<>();
    for (FileRange range : ranges()) {
      if (range.extent().kind() == Extent.ExtentKind.GZIP_RANGE) {
        byFile
            .computeIfAbsent(range.file(), file -> new ArrayList<>())
            .add(found.get(range.index()));
      }
    }
    byFile.forEach(
        (file, checksums) -> {
          if (!RangeChecksums.agree(checksums)) {
            throw SourceFile.damaged(
                file.displayName(),
                "the gzip stream is corrupt (" + GzipStream.CHECKSUM_MISMATCH + ")");
          }
        });
  }
}
