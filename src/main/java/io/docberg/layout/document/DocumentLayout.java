package io.docberg.layout.document;

import io.docberg.json.ReadSettings;
import io.docberg.layout.Layout;
import io.docberg.layout.RowSource;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.ReadPlan;
import io.docberg.table.commit.TableDefinition;
import io.docberg.table.merge.MergeRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;

/**
 * Lays each record out as an id and a document.
 *
 * @param idFields dotted paths, or none for {@code _id}, else {@code id}
 * @param merges whether the load is a merge, in which a document needs an id
 * @param orderBy the field whose highest value wins a merge
 */
public record DocumentLayout(
    DocumentTable table,
    ReadSettings reading,
    CsvDialect csv,
    List<String> idFields,
    boolean merges,
    Optional<String> orderBy,
    Map<String, String> settings)
    implements Layout {
  @Override
  public TableDefinition definition(ReadPlan plan) {
    return table.definition();
  }

  @Override
  public RowSource rows(Schema schema) {
    return new DocumentRows(reading, csv, idFields, merges, new DocumentTable(schema));
  }

  @Override
  public MergeRule mergeRule(Schema schema) {
    return new MergeRule(
        List.of(DocumentTable.ID),
        orderBy.isPresent() ? List.of(DocumentTable.DOC) : List.of(),
        orderBy.orElse(""),
        false);
  }
}
