package io.docberg.source.range;

import io.docberg.error.DocbergException;
import io.docberg.source.FileFormat;
import io.docberg.source.FileName;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.codec.ReadAhead;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Cuts large files into ranges and packs small ones together, so that the cores finish together.
 */
public final class RangePlanner {
  // Work is weighed in decompressed bytes, estimated from a file's name and size.
  private static final long SMALLEST_TASK = 16L << 20;
  private static final long LARGEST_TASK = 512L << 20;
  private static final long COST_OF_OPENING = 4L << 10;
  private static final int USUAL_COMPRESSION = 5;

  /** Keeps the plan, which holds 32 KiB for each gzip range, small for any forced range size. */
  private static final int MOST_SPLITS_OF_A_FILE = 2048;

  /** A cluster's executors may still be arriving when the plan is made. */
  private static final int FEWEST_CLUSTER_CORES = 8;

  private record Piece(SourceFile file, Extent extent, long work) {}

  /** The format of each file that is cut although its name tells another. */
  private final Map<SourceFile, FileFormat> shownFormats = new HashMap<>();

  private final JavaSparkContext spark;
  private final Storage storage;
  private final RangePolicy policy;
  private final int cores;
  private final long totalWork;
  private final long taskWork;

  private RangePlanner(
      JavaSparkContext spark, Storage storage, RangePolicy policy, int cores, long totalWork) {
    this.spark = spark;
    this.storage = storage;
    this.policy = policy;
    this.cores = cores;
    this.totalWork = totalWork;
    long waves = Math.max(1, divideUp(totalWork, cores * LARGEST_TASK));
    this.taskWork = Math.max(SMALLEST_TASK, divideUp(totalWork, waves * cores));
  }

  /** Plans the read of files, in the order given. May run Spark jobs to survey large gzip files. */
  public static ReadPlan plan(
      JavaSparkContext spark, Storage storage, List<SourceFile> files, RangePolicy policy) {
    if (!spark.isLocal() && files.stream().anyMatch(SourceFile::isStandardInput)) {
      throw standardInputOnCluster();
    }
    int cores = Math.max(spark.defaultParallelism(), spark.isLocal() ? 1 : FEWEST_CLUSTER_CORES);
    return plan(spark, storage, files, policy, cores);
  }

  public static DocbergException standardInputOnCluster() {
    return DocbergException.usage(
        "Cannot read standard input on a cluster: only the driver has it. Name a file, or leave out --master.");
  }

  static ReadPlan plan(
      JavaSparkContext spark,
      Storage storage,
      List<SourceFile> files,
      RangePolicy policy,
      int cores) {
    long totalWork = files.stream().mapToLong(file -> work(file, file.size())).sum();
    RangePlanner planner = new RangePlanner(spark, storage, policy, cores, totalWork);
    List<Piece> pieces = new ArrayList<>();
    for (SourceFile file : files) {
      try {
        planner
            .cut(file)
            .forEach(extent -> pieces.add(new Piece(file, extent, work(file, extent.length()))));
      } catch (IOException failure) {
        throw DocbergException.explain("read " + file.displayName(), failure);
      }
    }
    return planner.number(planner.pack(pieces));
  }

  private List<Extent> cut(SourceFile file) throws IOException {
    long rangeSize =
        Math.max(
            policy.rangeSize().orElseGet(() -> evenSplitSize(file)),
            divideUp(file.size(), MOST_SPLITS_OF_A_FILE));
    List<Extent> whole = List.of(Extent.whole(file));
    if (file.size() <= rangeSize || !file.selection().isWholeFile()) {
      return whole;
    }
    FileFormat format = policy.formatOf(file);
    if (format.isColumnar()) {
      boolean isStored =
          FileName.parse(file.name()).isPlain()
              || FileOpening.read(storage, file).shown().isPresent();
      return isStored ? Extent.plainRanges(file, rangeSize) : whole;
    }
    if (format != FileFormat.JSON || policy.jsonCuts() == RangePolicy.JsonCuts.NEVER) {
      return whole;
    }
    int ownCores = (int) Math.round((double) cores * work(file, file.size()) / totalWork);
    boolean forced = policy.rangeSize().isPresent();
    if (!forced && FileName.parse(file.name()).compressed() && !GzipRanges.gainFrom(ownCores)) {
      return whole;
    }
    FileOpening opening = FileOpening.read(storage, file);
    if (policy.format().isEmpty() && opening.shown().filter(FileFormat::isColumnar).isPresent()) {
      shownFormats.put(file, opening.shown().get());
      return Extent.plainRanges(file, rangeSize);
    }
    if (!opening.allowsCuts(policy.jsonCuts())) {
      return whole;
    }
    if (!opening.isWrapped()) {
      return Extent.plainRanges(file, rangeSize);
    }
    GzipRanges ranges = new GzipRanges(spark, storage, file);
    return forced ? ranges.surveyed(rangeSize) : ranges.cheapest(ownCores, rangeSize);
  }

  /** The size that cuts a file into equal ranges of at most a task's work. */
  private long evenSplitSize(SourceFile file) {
    return divideUp(file.size(), divideUp(work(file, file.size()), taskWork));
  }

  /** A range is a task of its own; whole files fill a task to the nearest file. */
  private List<List<Piece>> pack(List<Piece> pieces) {
    List<List<Piece>> tasks = new ArrayList<>();
    long room = 0;
    for (Piece piece : pieces) {
      boolean alone = piece.extent().kind() != Extent.ExtentKind.WHOLE_FILE;
      if (alone || piece.work() / 2 >= room) {
        tasks.add(new ArrayList<>());
        room = taskWork;
      }
      tasks.get(tasks.size() - 1).add(piece);
      room = alone ? 0 : room - piece.work();
    }
    return tasks;
  }

  private ReadPlan number(List<List<Piece>> packed) {
    boolean idleCores = packed.size() < cores;
    List<List<FileRange>> tasks = new ArrayList<>();
    int index = 0;
    for (List<Piece> pieces : packed) {
      List<FileRange> ranges = new ArrayList<>();
      for (Piece piece : pieces) {
        boolean hasSpareCore = idleCores && piece.extent().length() > ReadAhead.WORTHWHILE_SIZE;
        SourceFile file = piece.file();
        Optional<FileFormat> format =
            policy.format().or(() -> Optional.ofNullable(shownFormats.get(file)));
        ranges.add(
            new FileRange(
                file, format, policy.inPathOrder(), index++, piece.extent(), hasSpareCore));
      }
      tasks.add(List.copyOf(ranges));
    }
    return new ReadPlan(List.copyOf(tasks));
  }

  private static long work(SourceFile file, long storedBytes) {
    FileName name = FileName.parse(file.name());
    boolean compressed = name.compressed() || name.format().isColumnar();
    return COST_OF_OPENING + storedBytes * (compressed ? USUAL_COMPRESSION : 1);
  }

  private static long divideUp(long dividend, long divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}
