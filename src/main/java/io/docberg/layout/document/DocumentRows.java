package io.docberg.layout.document;

import io.docberg.error.Message;
import io.docberg.json.Document;
import io.docberg.json.InvalidRecord;
import io.docberg.layout.RowSink;
import io.docberg.layout.RowSource;
import io.docberg.layout.typed.convert.Variants;
import io.docberg.records.columnar.FolderValue;
import io.docberg.source.OpenRange;
import io.docberg.spark.version.VariantValues;
import io.docberg.table.merge.Sequence;
import java.io.IOException;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns ranges of any format into the rows of a document table. */
record DocumentRows(
    DocumentSource source,
    DocumentTable table,
    @Nullable DeleteMarker deletes,
    @Nullable String orderBy)
    implements RowSource {

  /** No document up to this size has too long a number or key for the view's parser. */
  private static final int LONGEST_NUMBER = 1000;

  @Override
  public RangeReader open(RowSink sink) {
    Maker rows = new Maker(sink);
    RangeReader documents = source.open(rows, sink);
    return range -> {
      rows.begin(range);
      documents.read(range);
    };
  }

  private final class Maker implements DocumentSource.DocumentTaker {
    private final RowSink sink;
    private final Consumer<String> misfits;
    private final @Nullable Object[] values = table.blankRow();
    private final int idAt = table.positionOf(DocumentTable.ID);
    private final int docAt = table.positionOf(DocumentTable.DOC);
    private final int sequenceAt = table.hasTombstones() ? table.positionOf(Sequence.COLUMN) : -1;
    private final Function<Document, Optional<String>> tombstones =
        deletes == null ? document -> Optional.empty() : deletes.open(orderBy);
    private final boolean variant = table.isVariant();
    private final @Nullable ColumnFiller columns =
        table.columns().isEmpty() ? null : new ColumnFiller(table, table.columns());
    private final InternalRow row = new GenericInternalRow(values);
    private final BitSet noneAbsent = new BitSet();
    private String sortableFile = "";

    Maker(RowSink sink) {
      this.sink = sink;
      this.misfits = sink::countMisfit;
    }

    void begin(OpenRange file) {
      sortableFile = source.log() == null ? "" : Sequence.ofFile(file.origin());
      if (columns != null) {
        Map<String, Optional<String>> folders = FolderValue.anywhereIn(file.unpackedUri());
        columns.fillFromFolders(key -> folders.getOrDefault(key, Optional.empty()), values);
      }
    }

    @Override
    public void take(UTF8String id, @Nullable Document record, @Nullable String position)
        throws IOException, InvalidRecord {
      Document document = record;
      if (position != null) {
        values[sequenceAt] =
            UTF8String.fromString(Sequence.ofEvent(position, sortableFile, record == null));
      } else if (record != null && sequenceAt >= 0) {
        values[sequenceAt] = tombstones.apply(record).map(UTF8String::fromString).orElse(null);
        document = values[sequenceAt] == null ? record : null;
      }
      values[idAt] = id;
      values[docAt] = document == null ? null : variant ? Variants.of(document) : textOf(document);
      if (columns != null) {
        columns.fill(document, values);
        columns.reportMisfits(misfits);
      }
      sink.row(row, noneAbsent);
      if (document != null) {
        sink.noteDocument(document);
      }
    }

    @Override
    public void pass() {
      sink.supersede();
    }

    private UTF8String textOf(Document document) {
      UTF8String text = UTF8String.fromBytes(document.bytes(), 0, document.length());
      if (document.length() > (document.isOrdinary() ? VariantValues.SURELY_FITS : LONGEST_NUMBER)
          && VariantValues.overflows(text)) {
        sink.warn(
            Message.of(
                "A document is too large for VARIANT, or has a string, key or number that is. It is whole in the table, but null in the view; `docberg split` cuts such documents."));
      }
      if (document.hasHalfSurrogate()) {
        sink.warn(
            Message.of(
                "A document has half of a surrogate pair in a string. It is whole in the table, but the view shows ? in its place."));
      }
      return text;
    }
  }
}
