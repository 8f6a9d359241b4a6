import com.github.luben.zstd.ZstdCompressCtx;
import io.docberg.error.Message;
import io.docberg.json.Document;
import io.docberg.json.JsonRecords;
import io.docberg.json.ReadSettings;
import io.docberg.json.RecordSink;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;

/**
 * {@code Floor SOURCE.gz}: on one thread, times what no load can do without: inflating the source,
 * and zstd at level 2 over the normalized documents in pages of 1 MiB. Prints one JSON object.
 */
public final class Floor implements RecordSink {
  private static final int PAGE = 1 << 20;

  private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(2);
  private final ByteBuffer page = ByteBuffer.allocate(PAGE);
  private final byte[] compressed = new byte[2 * PAGE];
  private long inflateNanos;
  private long zstdNanos;
  private long rows;

  private Floor() {}

  public static void main(String[] args) throws IOException {
    new Floor().measure(args[0]);
  }

  private void measure(String source) throws IOException {
    long started = System.nanoTime();
    try (GZIPInputStream text =
        new GZIPInputStream(new FileInputStream(source), 128 << 10) {
          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            long before = System.nanoTime();
            int count = super.read(target, offset, length);
            inflateNanos += System.nanoTime() - before;
            return count;
          }
        }) {
      new JsonRecords(ReadSettings.DEFAULTS).read(text, source, this);
    }
    compressPage();
    long normalizeNanos = System.nanoTime() - started - inflateNanos - zstdNanos;
    System.out.printf(
        "{\"rows\":%s,\"inflate\":%s,\"zstd\":%s,\"normalize\":%s}%n",
        rows, inflateNanos / 1e9, zstdNanos / 1e9, normalizeNanos / 1e9);
  }

  @Override
  public void document(Document document, long offset) {
    if (document.length() > page.remaining()) {
      compressPage();
    }
    page.put(document.bytes(), 0, document.length());
    rows++;
  }

  @Override
  public void reject(long offset, Message reason, byte[] raw) {
    throw new IllegalStateException("Bad record at byte " + offset + ": " + reason);
  }

  @Override
  public void warn(Message message) {
    System.err.println(message);
  }

  private void compressPage() {
    long before = System.nanoTime();
    zstd.compressByteArray(compressed, 0, compressed.length, page.array(), 0, page.position());
    zstdNanos += System.nanoTime() - before;
    page.clear();
  }
}
