package io.docberg.table.copied;

import io.docberg.error.DocbergException;
import io.docberg.spark.EmbeddedCatalog;
import io.docberg.table.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.spark.sql.RuntimeConfig;
import org.sqlite.JDBC;

/**
 * Finds the tables of an embedded catalog that was copied or moved with its warehouse. Iceberg
 * names files by absolute paths, so those would still write and delete the files of the original.
 */
public record CopiedWarehouse(Path database, String warehouse) {
  /**
   * A table or view whose metadata file the catalog seeks in one warehouse, and which another has.
   *
   * @param from the first warehouse, as the catalog spells it
   * @param rest the file's path in either
   */
  public record CopiedTable(
      CopiedWarehouse copy, String name, boolean isView, String from, String rest) {
    /** Points the catalog at the copy's metadata file. */
    void repoint() throws SQLException {
      update(
          "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = NULL",
          copy.warehouse + rest);
    }

    public void forget() throws SQLException {
      update("DELETE FROM iceberg_tables");
    }

    private void update(String sql, String... values) throws SQLException {
      try (Connection catalog = copy.connect();
          PreparedStatement update =
              catalog.prepareStatement(sql + " WHERE metadata_location = ?")) {
        for (int index = 0; index <= values.length; index++) {
          update.setString(index + 1, index < values.length ? values[index] : from + rest);
        }
        update.executeUpdate();
      }
    }
  }

  public CopiedWarehouse {
    warehouse = StringUtils.stripEnd(warehouse, "/");
  }

  /** The warehouse of a session's catalog {@code iceberg}. */
  public static CopiedWarehouse of(RuntimeConfig settings) {
    String database = EmbeddedCatalog.KEY + "." + EmbeddedCatalog.DATABASE;
    if (!settings.contains(database)) {
      throw DocbergException.usage(
          "Cannot adopt the warehouse: the catalog iceberg is not the embedded one.");
    }
    return new CopiedWarehouse(
        Path.of(settings.get(database)), settings.get(EmbeddedCatalog.KEY + ".warehouse"));
  }

  public static Path localPath(String location) {
    return Path.of(location.replaceFirst("^file:(//)?", ""));
  }

  public List<CopiedTable> copiedTables() throws SQLException, IOException {
    List<CopiedTable> copiedTables = new ArrayList<>();
    if (!Folders.isLocal(warehouse) || !Files.exists(database)) {
      return copiedTables;
    }
    try (Connection catalog = connect();
        PreparedStatement query =
            catalog.prepareStatement(
                "SELECT table_namespace || '.' || table_name, iceberg_type, metadata_location FROM iceberg_tables ORDER BY 1");
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        String name = rows.getString(1);
        boolean isView = "VIEW".equals(rows.getString(2));
        String location = rows.getString(3);
        copyOf(location)
            .ifPresent(
                rest ->
                    copiedTables.add(
                        new CopiedTable(
                            this, name, isView, Strings.CS.removeEnd(location, rest), rest)));
      }
    }
    return copiedTables;
  }

  /**
   * The end of a metadata file's location that leads to another file of that name in this
   * warehouse.
   */
  private Optional<String> copyOf(String location) throws IOException {
    if (!Folders.isLocal(location) || localPath(location).startsWith(localPath(warehouse))) {
      return Optional.empty();
    }
    Path named = localPath(location);
    for (int names = 0; names < named.getNameCount(); names++) {
      String rest = "/" + named.subpath(names, named.getNameCount());
      Path copy = localPath(warehouse + rest);
      if (Files.exists(copy)) {
        // By real paths, since a copy made of hard links has the same files in other folders.
        return Files.exists(named) && named.toRealPath().equals(copy.toRealPath())
            ? Optional.empty()
            : Optional.of(rest);
      }
    }
    return Optional.empty();
  }

  private Connection connect() throws SQLException {
    Properties waiting = new Properties();
    waiting.setProperty("busy_timeout", "60000");
    return JDBC.createConnection(JDBC.PREFIX + database.toAbsolutePath().toUri(), waiting);
  }
}
