package io.docberg.layout.document;

import io.docberg.error.Message;
import io.docberg.json.Bytes;
import io.docberg.json.Document;
import io.docberg.json.IdReader;
import io.docberg.json.InvalidRecord;
import io.docberg.json.ReadSettings;
import io.docberg.layout.RowSink;
import io.docberg.layout.RowSource;
import io.docberg.layout.typed.convert.Variants;
import io.docberg.records.DocumentReader;
import io.docberg.records.TabularDocuments;
import io.docberg.records.csv.CsvDialect;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.variant.VariantExpressionEvalUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns ranges of any format into the rows of a document table.
 *
 * @param needsIds whether a document without an id is a reject
 */
record DocumentRows(
    ReadSettings reading,
    CsvDialect csv,
    List<String> idFields,
    boolean needsIds,
    DocumentTable table)
    implements RowSource {

  /** No document up to this size has too long a string, or outgrows a VARIANT's 128 MiB. */
  private static final int SURELY_FITS_VARIANT = 16_000_000;

  /** No document up to this size has too long a number or key for the view's parser. */
  private static final int LONGEST_NUMBER = 1000;

  @Override
  public RangeReader open(RowSink sink) {
    Maker rows = new Maker(sink);
    DocumentReader documents = new DocumentReader(reading);

    return range -> {
      if (range.range().format().holdsDocuments()) {
        documents.read(range, document -> rows.take(document, Optional.empty()), sink);
      } else {
        new TabularDocuments(reading, csv, rows).read(range, sink);
      }
    };
  }

  private final class Maker implements TabularDocuments.Sink {
    private final RowSink sink;
    private final IdReader ids = new IdReader(idFields, needsIds);
    private final @Nullable Object[] values = table.blankRow();
    private final int idAt = table.positionOf(DocumentTable.ID);
    private final int docAt = table.positionOf(DocumentTable.DOC);
    private final InternalRow row = new GenericInternalRow(values);
    private final BitSet noneAbsent = new BitSet();

    Maker(RowSink sink) {
      this.sink = sink;
    }

    @Override
    public void take(Document document, Optional<String> id) throws IOException, InvalidRecord {
      values[idAt] = id.isPresent() ? UTF8String.fromString(id.get()) : idOf(document);
      values[docAt] = table.isVariant() ? Variants.of(document) : textOf(document);
      sink.row(row, noneAbsent);
    }

    private UTF8String idOf(Document document) throws InvalidRecord {
      Bytes id = ids.read(document);
      return UTF8String.fromBytes(id.array(), 0, id.length());
    }

    private UTF8String textOf(Document document) {
      UTF8String text = UTF8String.fromBytes(document.bytes(), 0, document.length());
      if (document.length() > (document.isOrdinary() ? SURELY_FITS_VARIANT : LONGEST_NUMBER)
          && VariantExpressionEvalUtils.parseJson(text, false, false) == null) {
        sink.warn(
            Message.of(
                "A document is too large for VARIANT, or has a string, key or number that is. It is whole in the table, but null in the view; `docberg split` cuts such documents."));
      }
      return text;
    }
  }
}
