package io.docberg.ingest;

import io.docberg.layout.chunk.ChunkTable;
import io.docberg.layout.document.DocumentTable;
import io.docberg.table.rules.TableKind;
import org.apache.iceberg.Table;

/** Tells what kind of table a stored one is. */
public final class TableKinds {
  private TableKinds() {}

  public static TableKind of(Table table) {
    return DocumentTable.of(table).isPresent()
        ? TableKind.DOCUMENTS
        : ChunkTable.fits(table) ? TableKind.CHUNKS : TableKind.TYPED;
  }
}
