package io.docberg.source.range;

import io.docberg.json.Window;
import io.docberg.source.FileFormat;
import io.docberg.source.FileHeader;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.StoredBytes;
import io.docberg.source.archive.Container;
import io.docberg.source.codec.Codec;
import io.docberg.source.codec.GzipStream;
import io.docberg.source.codec.Layer;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import org.apache.commons.io.input.BOMInputStream;

/**
 * How a file begins, which decides whether it may be cut.
 *
 * @param shown the format that the stored bytes show, if they are not compressed
 * @param firstByte the first byte of plain or gzipped text after a UTF-8 byte order mark and white
 *     space, else -1
 */
record FileOpening(boolean isWrapped, Optional<FileFormat> shown, int firstByte) {
  private static final int BYTES_TO_LOOK_AT = 4096;

  static FileOpening read(Storage storage, SourceFile file) throws IOException {
    try (StoredBytes stored = StoredBytes.open(storage, file, 0)) {
      PushbackInputStream bytes = new PushbackInputStream(stored, FileHeader.LENGTH);
      FileHeader head = FileHeader.peek(bytes);
      Optional<Codec> codec = Codec.shownBy(head, FileFormat.JSON);
      if (codec.isEmpty()) {
        return new FileOpening(
            Container.shownBy(head).isPresent(),
            FileFormat.shownBy(head, FileFormat.JSON),
            firstByte(bytes));
      } else if (codec.get() != Codec.GZIP) {
        return new FileOpening(true, Optional.empty(), -1);
      }
      try (InputStream text =
          new Layer(file.gzipLabel(), new GzipStream(bytes, BYTES_TO_LOOK_AT))) {
        return new FileOpening(
            true, Optional.empty(), firstByte(new PushbackInputStream(text, FileHeader.LENGTH)));
      } catch (IOException failure) {
        throw stored.explain(failure);
      }
    }
  }

  private static int firstByte(PushbackInputStream text) throws IOException {
    FileHeader head = FileHeader.peek(text);
    if (head.isBinary() || Container.shownBy(head).isPresent()) {
      return -1;
    }
    byte[] start = text.readNBytes(BYTES_TO_LOOK_AT);
    return new Window(BOMInputStream.builder().setByteArray(start).get(), 0).skipWhiteSpace();
  }

  boolean allowsCuts(RangePolicy.JsonCuts cuts) {
    return firstByte == '{'
        || (firstByte == '[' && cuts == RangePolicy.JsonCuts.OBJECTS_AND_ARRAYS);
  }
}
