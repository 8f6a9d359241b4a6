package io.docberg.json.frame;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.Window;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.RawRecord;
import java.io.IOException;
import java.util.Optional;

/** What the framers share while they read one stream. */
record Reading(
    Window window,
    String file,
    ReadSettings settings,
    Normalizer normalizer,
    Optional<OversizeHandler> oversize,
    RecordSink sink) {

  int limit() {
    return settings.maxDocumentSize();
  }

  /** Normalizes the record at the window's position, as {@link Normalizer#read} does. */
  int readRecord() throws IOException, InvalidRecord {
    return normalizer.read(window, limit(), 0);
  }

  /** Hands the record that was just read to the sink, and passes it. */
  void deliver(int length) throws IOException {
    normalizer.taken(window, length);
    long offset = window.offset();
    sink.offer(
        normalizer.document(), offset, document -> sink.document(document, offset), Document::raw);
    window.skip(length);
  }

  /** The first bytes of the oversize record at the window's position, which is not passed. */
  RawRecord head() {
    RawRecord head = RawRecord.unbounded(limit());
    head.keep(window, limit());
    return head;
  }

  DocbergException damage(String format, Object... arguments) {
    return DocbergException.damagedFile(
        file,
        Message.of("%s, at byte %d", Message.of(format, arguments), window.offset()),
        Message.EMPTY);
  }
}
