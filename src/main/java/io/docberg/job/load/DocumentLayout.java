package io.docberg.job.load;

import io.docberg.job.ingest.Layout;
import io.docberg.job.ingest.RowSource;
import io.docberg.layout.document.DocumentTable;
import io.docberg.source.ReadPlan;
import io.docberg.table.Action;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.merge.MergeRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** Lays each record out as an id and a document. */
record DocumentLayout(LoadRequest request, DocumentTable table, DocumentSettings documents)
    implements Layout {

  @Override
  public TableDefinition definition(ReadPlan plan) {
    return table.definition();
  }

  @Override
  public RowSource rows(Schema schema) {
    return new DocumentRows(
        request.reading().withWrappers(documents.wrappers()),
        request.csv(),
        documents.idFields(),
        request.action() == Action.MERGE,
        new DocumentTable(schema, table.type()));
  }

  @Override
  public MergeRule mergeRule(Schema schema) {
    Optional<String> orderBy = request.mapping().orderBy();
    return new MergeRule(
        List.of("id"), orderBy.isPresent() ? List.of("doc") : List.of(), orderBy.orElse(""), false);
  }

  @Override
  public Map<String, String> settings() {
    return documents.toRemember();
  }
}
