package io.docberg.records.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.source.SourceFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.input.TeeInputStream;

/**
 * Passes on an Avro container file one whole block at a time. Avro's reader takes a file that is
 * cut short for one that has ended, and sets aside whatever memory a damaged length asks for.
 */
final class AvroBlocks extends InputStream {
  private static final int LARGEST_BLOCK = 512 << 20;

  private final PushbackInputStream file;
  private final String name;
  private final ByteArrayOutputStream passed = new ByteArrayOutputStream();
  private final InputStream passing;
  private final BinaryDecoder numbers;
  private final byte[] sync;
  private InputStream checked = InputStream.nullInputStream();
  private String codec = DataFileConstants.NULL_CODEC;

  AvroBlocks(InputStream content, String name) throws IOException {
    this.file = new PushbackInputStream(new BufferedInputStream(content));
    this.name = name;
    this.passing = new TeeInputStream(file, passed);
    this.numbers = DecoderFactory.get().directBinaryDecoder(passing, null);
    if (!Arrays.equals(take(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw SourceFile.damaged(name, "it is not an Avro container file");
    }
    for (long entries = number(); entries != 0; entries = number()) {
      if (entries < 0) {
        number(); // Their length in bytes.
      }
      for (long entry = 0; entry < Math.abs(entries); entry++) {
        String key = new String(take(number()), UTF_8);
        byte[] value = take(number());
        codec = key.equals(DataFileConstants.CODEC) ? new String(value, UTF_8) : codec;
      }
    }
    this.sync = take(DataFileConstants.SYNC_SIZE);
    release();
  }

  String codec() {
    return codec;
  }

  @Override
  public int read() throws IOException {
    return hasBytes() ? checked.read() : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    return hasBytes() ? checked.read(target, offset, length) : -1;
  }

  /** Unchecked, so that a failure of storage is told from what Avro's reader throws. */
  private boolean hasBytes() {
    try {
      return nextBlock();
    } catch (IOException failure) {
      throw DocbergException.explain("read " + name, failure);
    }
  }

  private boolean nextBlock() throws IOException {
    while (checked.available() == 0) {
      int next = file.read();
      if (next < 0) {
        return false;
      }
      file.unread(next);
      long records = number();
      take(number());
      if (records < 0 || !Arrays.equals(take(sync.length), sync)) {
        throw SourceFile.damaged(name, "an Avro block does not end where its length says");
      } else if (records == 0) {
        passed.reset(); // Avro's reader would stop here.
      }
      release();
    }
    return true;
  }

  private void release() {
    checked = new ByteArrayInputStream(passed.toByteArray());
    passed.reset();
  }

  private long number() throws IOException {
    try {
      return numbers.readLong();
    } catch (EOFException | InvalidNumberEncodingException e) {
      throw endsEarly();
    }
  }

  private byte[] take(long length) throws IOException {
    if (length < 0 || length > LARGEST_BLOCK - passed.size()) {
      throw SourceFile.damaged(name, "an Avro block's length is wrong, or over 512 MiB");
    }
    byte[] bytes = passing.readNBytes((int) length);
    if (bytes.length < length) {
      throw endsEarly();
    }
    return bytes;
  }

  private DocbergException endsEarly() {
    return SourceFile.damaged(name, "the Avro file ends early");
  }
}
