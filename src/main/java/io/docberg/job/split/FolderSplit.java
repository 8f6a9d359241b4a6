package io.docberg.job.split;

import static io.docberg.error.Message.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.ingest.FolderSink;
import io.docberg.ingest.FolderSink.Report;
import io.docberg.ingest.Stopwatch;
import io.docberg.ingest.Tally;
import io.docberg.job.command.JobContext;
import io.docberg.layout.chunk.ChunkFolder;
import io.docberg.output.OutputFolder;
import io.docberg.output.OutputFolder.Staged;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.list.Listing;
import io.docberg.source.range.RangePlanner;
import io.docberg.source.range.ReadPlan;
import io.docberg.spark.Tasks;
import io.docberg.table.Action;
import io.docberg.table.Catalogs;
import io.docberg.table.HeldFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;

/** Splits files into a folder of gzipped NDJSON files, which appear only if all went well. */
public final class FolderSplit {
  private FolderSplit() {}

  /** Splits into a folder, which must be empty unless the action is overwrite. */
  public static SplitReceipt run(JobContext context, SplitRequest request, String path) {
    boolean overwrite = request.action() == Action.OVERWRITE;
    try (Storage storage = new Storage(context.hadoop().get(), request.s3());
        OutputFolder folder =
            new OutputFolder(storage, path, overwrite, option("action", "overwrite"))) {
      return split(context, request, storage, folder);
    } catch (IOException | RuntimeException e) {
      throw DocbergException.explain("split to " + path, e);
    }
  }

  private static SplitReceipt split(
      JobContext context, SplitRequest request, Storage storage, OutputFolder folder)
      throws IOException {
    Stopwatch stopwatch = new Stopwatch();
    List<SourceFile> files = Listing.list(storage, request.sources(), context.reporter());
    folder.spare(() -> files.stream().map(SourceFile::uri));
    folder.spareTables(new HeldFiles(new Catalogs(context.spark()), context.reporter())::holderOf);
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(context.spark().sparkContext());
    ReadPlan plan = RangePlanner.plan(spark, storage, files, request.policy());
    List<Report> reports =
        Tasks.map(
            context.spark(),
            plan.tasks(),
            FolderSink.work(storage, folder.staging(), request.rows(request.reading(), true)));
    reports.stream()
        .flatMap(report -> report.warnings().stream())
        .distinct()
        .forEach(context.reporter()::warn);
    Tally tally = new Tally(plan, reports.stream().map(Report::counts).toList());
    Optional<Message> refusal = refusal(request, tally);
    if (refusal.isPresent()) {
      throw DocbergException.data(
          "Cannot split to %s: %s%s", folder.path(), refusal.get(), tally.firstRejects());
    } else if (tally.rejected() > 0) {
      String kept = "%,d of %,d records were rejected; they are kept in rejects-*.ndjson:%s";
      context
          .reporter()
          .warn(Message.of(kept, tally.rejected(), tally.records(), tally.firstRejects()));
    }
    List<Path> chunkFiles =
        reports.stream().flatMap(report -> report.chunkFiles().stream()).toList();
    List<Path> rejectFiles =
        reports.stream().flatMap(report -> report.rejectFiles().stream()).toList();
    publish(storage, folder, chunkFiles, rejectFiles);
    return new SplitReceipt.OfFolder(
        folder.path().toString(),
        request.action(),
        files.size(),
        tally.records(),
        tally.rejected(),
        tally.rows(),
        chunkFiles.size(),
        stopwatch.seconds());
  }

  /** Why it must fail, on the terms on which a load would. */
  private static Optional<Message> refusal(SplitRequest request, Tally tally) {
    if (tally.records() == 0 && request.action() == Action.OVERWRITE && !request.allowsEmpty()) {
      return Optional.of(
          Message.of(
              "the source has no records. %s lets an overwrite empty the folder.",
              option("allow-empty")));
    }
    return request.rejectLimit().excess(tally.rejected(), tally.records());
  }

  private static void publish(
      Storage storage, OutputFolder folder, List<Path> chunkFiles, List<Path> rejectFiles)
      throws IOException {
    String runId = UUID.randomUUID().toString();
    List<Staged> staged = new ArrayList<>();
    for (int number = 0; number < chunkFiles.size(); number++) {
      staged.add(new Staged(chunkFiles.get(number), ChunkFolder.chunksName(number, runId)));
    }
    for (int number = 0; number < rejectFiles.size(); number++) {
      staged.add(new Staged(rejectFiles.get(number), ChunkFolder.rejectsName(number)));
    }
    Path script = new Path(folder.staging(), ChunkFolder.SCRIPT);
    try (OutputStream text = storage.fileSystem(script).create(script)) {
      text.write(ChunkFolder.script(folder.path(), runId).getBytes(UTF_8));
    }
    staged.add(new Staged(script, ChunkFolder.SCRIPT));
    folder.publish(staged);
  }
}
