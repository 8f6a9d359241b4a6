package io.docberg.layout.flat;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.json.shape.FlatTable;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Table;

/** The tables that flattening into one root has made, which it knows by their properties. */
public record FlatFamily(Catalogs catalogs, TableName root) {
  private static final String VERSION = "docberg.flat-version";
  private static final String ROOT = "docberg.flat-root";

  /** A table that the user has renamed is the user's. */
  private static final String NAME = "docberg.flat-name";

  public TableName nameOf(FlatTable table) {
    return root.sibling(root.name() + table.suffix());
  }

  /** The properties that make a table a member. */
  public Map<String, String> marks(TableName member) {
    return Map.of(VERSION, "1", ROOT, root.name(), NAME, member.name());
  }

  /** Refuses a name that something other than a member has. */
  public void requireFree(TableName name) {
    if (catalogs.isView(name)
        || catalogs.find(name).filter(table -> !isMember(name, table)).isPresent()) {
      throw DocbergException.usage(
          "Cannot replace %s: it was not made by flattening into %s. Drop it, or choose another name for %s.",
          name, root, option("into"));
    }
  }

  /** Drops the members that are not among these, and gives their names. */
  public List<TableName> dropAllBut(Set<TableName> kept) {
    List<TableName> obsolete =
        catalogs.siblings(root).stream()
            .filter(name -> name.name().startsWith(root.name() + "__"))
            .filter(name -> !kept.contains(name))
            .filter(name -> catalogs.find(name).filter(table -> isMember(name, table)).isPresent())
            .toList();
    obsolete.forEach(catalogs::purge);
    return obsolete;
  }

  private boolean isMember(TableName name, Table table) {
    return table.properties().entrySet().containsAll(marks(name).entrySet());
  }
}
