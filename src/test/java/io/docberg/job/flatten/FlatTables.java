package io.docberg.job.flatten;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

/**
 * All that the tables of a run's receipts hold, as Iceberg's own reader finds it.
 *
 * @param rows by row id: its enclosing rows, and the name, type and value of each filled cell
 * @param paths by the name of a table, or of a table and a column
 */
record FlatTables(Map<Long, String> rows, Map<String, String> paths) {
  static FlatTables of(Cli run) {
    FlatTables all = new FlatTables(new HashMap<>(), new HashMap<>());
    List<JsonNode> receipts = run.succeeded().lines();
    int root = receipts.get(0).get("table").asText().length();
    receipts.stream()
        .sorted(Comparator.comparing(receipt -> receipt.get("path").asText().length()))
        .forEach(
            receipt -> {
              String name = receipt.get("table").asText();
              all.paths.put(name.substring(root), receipt.get("path").asText());
              all.add(name.substring(root), table(name));
            });
    return all;
  }

  static Table table(String name) {
    return new Catalogs(SharedSpark.session()).require(TableName.parse(name));
  }

  private void add(String suffix, Table table) {
    List<NestedField> columns = table.schema().columns();
    columns.forEach(column -> paths.put(suffix + "." + column.name(), column.doc()));
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      for (Record record : records) {
        StringBuilder row = new StringBuilder();
        if (!suffix.isEmpty()) {
          assertThat(rows).as("the parent of %s", record).containsKey((Long) record.get(2));
          row.append(rows.get(record.get(2))).append(" > ").append(suffix);
        }
        columns.stream()
            .filter(column -> !column.name().matches("_ROW_ID|_parent_row_id"))
            .filter(column -> record.getField(column.name()) != null)
            .map(
                column ->
                    " %s %s=%s"
                        .formatted(column.name(), column.type(), record.getField(column.name())))
            .sorted()
            .forEach(row::append);
        assertThat(rows.put((Long) record.get(1), row.toString())).isNull();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
