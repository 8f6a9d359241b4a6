package io.docberg.layout.flat;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.table.TableVersion;
import io.docberg.table.rules.StoredKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;

/** The tables that flattening into one root has made, which it knows by their properties. */
public record FlatFamily(Catalogs catalogs, TableName root) {
  private static final int NEWEST_VERSION = 2;

  public TableName nameOf(String suffix) {
    return root.sibling(root.name() + suffix);
  }

  /** The properties that make a table a member. */
  public Map<String, String> marks(TableName member) {
    return Map.of(
        StoredKeys.FLAT_VERSION,
        Integer.toString(NEWEST_VERSION),
        StoredKeys.FLAT_ROOT,
        root.name(),
        StoredKeys.FLAT_NAME,
        member.name());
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

  /** Drops a table if it is still a member, and tells whether it did. */
  public boolean drop(TableName name) {
    Optional<FlatMember> member = member(name);
    member.ifPresent(present -> catalogs.purge(name));
    return member.isPresent();
  }

  List<FlatMember> members() {
    // A first run may have to make the namespace.
    List<TableName> siblings = catalogs.lacksNamespace(root) ? List.of() : catalogs.siblings(root);
    Stream<TableName> children =
        siblings.stream().filter(name -> name.name().startsWith(root.name() + "__"));
    return Stream.concat(Stream.of(root), children).flatMap(name -> member(name).stream()).toList();
  }

  private Optional<FlatMember> member(TableName name) {
    return catalogs
        .find(name)
        .filter(table -> isMember(name, table))
        .map(
            table ->
                new FlatMember(
                    name, name.name().substring(root.name().length()), new TableVersion(table)));
  }

  private boolean isMember(TableName name, Table table) {
    Map<String, String> properties = table.properties();
    if (PropertyUtil.propertyAsInt(properties, StoredKeys.FLAT_VERSION, 0) > NEWEST_VERSION) {
      throw DocbergException.other(
          "Cannot use " + name + ": a newer docberg flattened into it. Upgrade this one.", null);
    }
    return root.name().equals(properties.get(StoredKeys.FLAT_ROOT))
        && name.name().equals(properties.get(StoredKeys.FLAT_NAME));
  }
}
