package io.docberg.job.split;

import io.docberg.error.DocbergException;
import io.docberg.ingest.FailurePolicy;
import io.docberg.ingest.IngestRequest;
import io.docberg.ingest.Ingestion;
import io.docberg.job.command.JobContext;
import io.docberg.job.ingest.FileSelection;
import io.docberg.job.ingest.Receipt;
import io.docberg.layout.Layout;
import io.docberg.layout.RowSource;
import io.docberg.layout.chunk.ChunkRows;
import io.docberg.layout.chunk.ChunkTable;
import io.docberg.source.Storage;
import io.docberg.source.list.Listing;
import io.docberg.source.range.ReadPlan;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.rules.CheckedRules;
import io.docberg.table.rules.HashKey;
import io.docberg.table.rules.RuleCheck;
import io.docberg.table.rules.TableKind;
import io.docberg.table.rules.Write;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** Splits files into a chunk table, with the guarantees of a load. */
public final class TableSplit {
  private record ChunkLayout(ChunkRows source, CheckedRules checked) implements Layout {
    @Override
    public TableDefinition definition(ReadPlan plan) {
      return ChunkTable.definition();
    }

    @Override
    public boolean offersMerge() {
      return false;
    }

    @Override
    public RowSource rows(Schema schema, Map<String, String> properties) {
      return source;
    }
  }

  private TableSplit() {}

  /** Splits the request's files, but for those that the selection leaves out. */
  public static SplitReceipt run(
      JobContext context,
      SplitRequest request,
      TableName table,
      Optional<FileSelection> selection) {
    return run(context, request, table, selection, Optional.empty());
  }

  /** The same, on a branch of the table. */
  public static SplitReceipt run(
      JobContext context,
      SplitRequest request,
      TableName table,
      Optional<FileSelection> selection,
      Optional<String> branch) {
    try (Storage storage = new Storage(context.hadoop().get(), request.s3())) {
      IngestRequest ingest =
          new IngestRequest(
              table,
              branch,
              Listing.list(storage, request.sources(), context.reporter()),
              request.policy(),
              request.action(),
              Optional.empty(),
              selection.map(FileSelection.ALL::equals),
              request.rejectLimit()::excess,
              request.allowsEmpty(),
              false,
              FailurePolicy.USUAL,
              0,
              counts -> Receipt.of(table, request.action(), counts, Optional.empty()).fields());
      Layout.Chooser chunks =
          (existing, ledger, files) -> {
            if (!existing.map(ChunkTable::fits).orElse(true)) {
              throw DocbergException.usage(
                  "Cannot split into " + table + ": it is not a chunk table. Name another.");
            }
            CheckedRules checked =
                RuleCheck.run(
                    ledger.target(table, TableKind.CHUNKS),
                    request.action() == Action.OVERWRITE ? Write.OVERWRITE : Write.APPEND,
                    request.rules(),
                    HashKey.of(context.spark()));
            return new ChunkLayout(
                request.rows(checked.rules().reading(request.reading()), false), checked);
          };
      Ingestion.Outcome outcome =
          new Ingestion(context.spark(), context.reporter(), storage, ingest, chunks).run();
      return new SplitReceipt.OfTable(
          Receipt.of(table, request.action(), outcome.counts(), outcome.snapshotId()),
          outcome.rows());
    }
  }
}
