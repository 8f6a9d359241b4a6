package io.docberg.job.split;

import static io.docberg.error.Message.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.ingest.FolderSink;
import io.docberg.ingest.FolderSink.Report;
import io.docberg.ingest.RejectSamples;
import io.docberg.ingest.Stopwatch;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.RejectLimit;
import io.docberg.layout.chunk.ChunkFolder;
import io.docberg.output.OutputFolder;
import io.docberg.output.OutputFolder.Staged;
import io.docberg.source.Listing;
import io.docberg.source.RangePlanner;
import io.docberg.source.ReadPlan;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import io.docberg.table.Action;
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
  private final JobContext context;
  private final SplitRequest request;
  private final Storage storage;
  private final OutputFolder folder;
  private final Stopwatch stopwatch = new Stopwatch();

  private FolderSplit(
      JobContext context, SplitRequest request, Storage storage, OutputFolder folder) {
    this.context = context;
    this.request = request;
    this.storage = storage;
    this.folder = folder;
  }

  /** Splits into a folder, which must be empty unless the action is overwrite. */
  public static SplitReceipt run(JobContext context, SplitRequest request, String path) {
    boolean overwrite = request.action() == Action.OVERWRITE;
    try (Storage storage = new Storage(context.hadoop().get(), request.s3());
        OutputFolder folder =
            new OutputFolder(storage, path, overwrite, option("action", "overwrite"))) {
      return new FolderSplit(context, request, storage, folder).run();
    } catch (IOException | RuntimeException e) {
      throw DocbergException.explain("split to " + path, e);
    }
  }

  private SplitReceipt run() throws IOException {
    List<SourceFile> files = Listing.list(storage, request.sources());
    folder.spare(() -> files.stream().map(SourceFile::uri));
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(context.spark().sparkContext());
    ReadPlan plan = RangePlanner.plan(spark, storage, files, request.policy());
    List<Report> reports =
        Tasks.map(
            context.spark(),
            plan.tasks(),
            FolderSink.work(storage, folder.staging(), request.rows(true)));
    reports.stream()
        .flatMap(report -> report.warnings().stream())
        .distinct()
        .forEach(context.reporter()::warn);
    long records = reports.stream().mapToLong(Report::records).sum();
    long rejected = reports.stream().mapToLong(Report::rejected).sum();
    judge(records, rejected, reports);
    List<Path> chunkFiles =
        reports.stream().flatMap(report -> report.chunkFiles().stream()).toList();
    publish(chunkFiles, reports.stream().flatMap(report -> report.rejectFiles().stream()).toList());
    return new SplitReceipt.OfFolder(
        folder.path().toString(),
        request.action(),
        files.size(),
        records,
        rejected,
        reports.stream().mapToLong(Report::chunks).sum(),
        chunkFiles.size(),
        stopwatch.seconds());
  }

  /** Fails on the terms on which a load would. */
  private void judge(long records, long rejected, List<Report> reports) {
    if (records == 0 && request.action() == Action.OVERWRITE && !request.allowsEmpty()) {
      throw refusal(
          "the source has no records. %s lets an overwrite empty the folder.",
          option("allow-empty"));
    }
    Message samples =
        RejectSamples.first(reports.stream().flatMap(report -> report.firstRejects().stream()));
    Optional<Message> objection =
        request
            .maxRejects()
            .orElse(RejectLimit.usualFor(request.action()))
            .excess(rejected, records);
    if (objection.isPresent()) {
      throw refusal("%s%s", objection.get(), samples);
    } else if (rejected > 0) {
      String kept = "%,d of %,d records were rejected; they are kept in rejects-*.ndjson:%s";
      context.reporter().warn(Message.of(kept, rejected, records, samples));
    }
  }

  private DocbergException refusal(String format, Object... arguments) {
    return DocbergException.data(
        "Cannot split to %s: %s", folder.path(), Message.of(format, arguments));
  }

  private void publish(List<Path> chunkFiles, List<Path> rejectFiles) throws IOException {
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
