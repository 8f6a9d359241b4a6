package io.docberg.source.codec;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.SnappyFramedInputStream;

/** The compressions that docberg reads, each with its magic number or the suffixes that name it. */
public enum Codec {
  GZIP("gzip", "1f8b(08|$)", "", GzipStream::new),
  // The second is a skippable frame, with which pzstd begins.
  ZSTD(
      "zstd",
      "28b52ffd|5.2a4d18",
      "",
      (in, size) -> new ZstdInputStreamNoFinalizer(in).setLongMax(Codec.LARGEST_ZSTD_WINDOW_LOG)),
  // "BZh" alone could begin a CSV header, so a block's own magic number must follow.
  BZIP2(
      "bzip2",
      "425a683[1-9](314159265359|177245385090)",
      "",
      (in, size) -> new BZip2CompressorInputStream(new BufferedInputStream(in, size), true)),
  XZ("xz", "fd377a585a00", "", (in, size) -> new XZInputStream(new BufferedInputStream(in, size))),
  // lz4-java cannot read linked blocks, which liblz4 writes by default.
  LZ4(
      "LZ4",
      "04224d18",
      "",
      (in, size) -> new FramedLZ4CompressorInputStream(new BufferedInputStream(in, size), true)),
  SNAPPY(
      "snappy",
      "ff060000734e61507059",
      "",
      (in, size) -> new SnappyFramedInputStream(new BufferedInputStream(in, size))),
  JAVA_SNAPPY("snappy", "82534e4150505900", "", BlockStream::javaSnappy),
  DEFLATE("deflate", "78(01|9c|da)", "deflate|zlib|zz", DeflateStream::new),
  HADOOP_SNAPPY("snappy", "(?!)", "snappy|sz", BlockStream::hadoopSnappy),
  HADOOP_LZ4("LZ4", "(?!)", "lz4", BlockStream::hadoopLz4);

  private static final int LARGEST_ZSTD_WINDOW_LOG = 31;

  @FunctionalInterface
  private interface Decompressor {
    InputStream open(InputStream stored, int bufferSize) throws IOException;
  }

  private final String label;
  private final Pattern magic;
  private final Pattern suffixes;

  @SuppressWarnings("ImmutableEnumChecker") // No decoder captures anything.
  private final Decompressor decoder;

  Codec(String label, String magic, String suffixes, Decompressor decoder) {
    this.label = label;
    this.magic = Pattern.compile(magic);
    this.suffixes = Pattern.compile(suffixes);
    this.decoder = decoder;
  }

  /** How a stream begins, in hexadecimal. */
  public Pattern magic() {
    return magic;
  }

  /** Whether a suffix stands for this codec, which may have no magic number. */
  public boolean isNamedBy(String suffix) {
    return suffixes.matcher(suffix).matches();
  }

  /** The decompressed bytes of every member or frame. */
  public InputStream decode(InputStream stored, int bufferSize) throws IOException {
    return decoder.open(stored, bufferSize);
  }

  public String label() {
    return label;
  }
}
