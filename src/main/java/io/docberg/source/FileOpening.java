package io.docberg.source;

import io.docberg.json.Window;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.BOMInputStream;

/**
 * How a JSON file begins, which decides whether it may be cut.
 *
 * @param firstByte the first decompressed byte after a UTF-8 byte order mark and white space, or -1
 */
record FileOpening(Codec codec, int firstByte) {
  private static final int BYTES_TO_LOOK_AT = 4096;

  static FileOpening read(Storage storage, SourceFile file) throws IOException {
    try (StoredBytes stored = StoredBytes.open(storage, file, 0)) {
      Codec codec = stored.detectCodec(FileFormat.JSON);
      if (codec != Codec.NONE && codec != Codec.GZIP) {
        return new FileOpening(codec, -1);
      }
      try (InputStream text = codec.decode(stored, BYTES_TO_LOOK_AT)) {
        return new FileOpening(codec, firstByte(text.readNBytes(BYTES_TO_LOOK_AT)));
      } catch (IOException failure) {
        throw stored.explain(codec, failure);
      }
    }
  }

  private static int firstByte(byte[] head) throws IOException {
    return new Window(BOMInputStream.builder().setByteArray(head).get(), 0).skipWhiteSpace();
  }

  boolean allowsCuts(RangePolicy.JsonCuts cuts) {
    return firstByte == '{'
        || (firstByte == '[' && cuts == RangePolicy.JsonCuts.OBJECTS_AND_ARRAYS);
  }
}
