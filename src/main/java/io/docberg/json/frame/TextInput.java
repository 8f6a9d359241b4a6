package io.docberg.json.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A file's text as UTF-8 bytes. UTF-8 passes through unchecked. Any other encoding is decoded
 * strictly, so reading throws {@link java.nio.charset.CharacterCodingException} and never replaces.
 *
 * @param offset the length of the byte order mark that was passed
 */
public record TextInput(InputStream utf8, int offset) {
  /** Opens bytes in the encoding of their byte order mark, else the given one, else UTF-8. */
  public static TextInput open(InputStream bytes, Optional<Charset> encoding) throws IOException {
    BOMInputStream input =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Optional<ByteOrderMark> mark = Optional.ofNullable(input.getBOM());
    Charset charset =
        mark.map(found -> Charset.forName(found.getCharsetName())).or(() -> encoding).orElse(UTF_8);
    InputStream utf8 =
        charset.equals(UTF_8)
            ? input
            : ReaderInputStream.builder()
                .setReader(new InputStreamReader(input, charset.newDecoder()))
                .setCharsetEncoder(UTF_8.newEncoder())
                .get();
    return new TextInput(utf8, mark.map(ByteOrderMark::length).orElse(0));
  }
}
