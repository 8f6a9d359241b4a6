package io.docberg.records;

import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import java.io.IOException;

/** A cursor that makes a document of each record of another, and moves with that one. */
abstract class DerivedDocuments<R> implements RecordCursor<Document> {
  final RecordCursor<R> source;

  DerivedDocuments(RecordCursor<R> source) {
    this.source = source;
  }

  @Override
  public boolean next() throws IOException {
    return source.next();
  }

  @Override
  public final long offset() {
    return source.offset();
  }

  @Override
  public final byte[] raw() {
    return source.raw();
  }

  @Override
  public final long count() throws IOException {
    return source.count();
  }

  @Override
  public final void close() throws IOException {
    source.close();
  }
}
