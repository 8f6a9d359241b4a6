import com.github.luben.zstd.ZstdCompressCtx;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.JsonRecords;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/**
 * {@code Floor SOURCE.gz}: on one thread, times what no load can do without: inflating the source,
 * and zstd at level 2 over the normalized documents in pages of 1 MiB. Prints one JSON object.
 */
public final class Floor {
  private static final int PAGE = 1 << 20;

  private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(2);
  private final ByteBuffer page = ByteBuffer.allocate(PAGE);
  private final byte[] compressed = new byte[2 * PAGE];
  private long inflateNanos;
  private long zstdNanos;
  private long rows;

  private Floor() {}

  public static void main(String[] args) throws IOException, InvalidRecord {
    new Floor().measure(args[0]);
  }

  private void measure(String source) throws IOException, InvalidRecord {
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
      JsonRecords reader = new JsonRecords(ReadSettings.DEFAULTS, Optional.empty());
      RecordCursor<Document> records = reader.open(text, source, System.err::println);
      while (records.next()) {
        add(records.record());
      }
    }
    compressPage();
    long normalizeNanos = System.nanoTime() - started - inflateNanos - zstdNanos;
    System.out.printf(
        "{\"rows\":%s,\"inflate\":%s,\"zstd\":%s,\"normalize\":%s}%n",
        rows, inflateNanos / 1e9, zstdNanos / 1e9, normalizeNanos / 1e9);
  }

  private void add(Document document) {
    if (document.length() > page.remaining()) {
      compressPage();
    }
    page.put(document.bytes(), 0, document.length());
    rows++;
  }

  private void compressPage() {
    long before = System.nanoTime();
    zstd.compressByteArray(compressed, 0, compressed.length, page.array(), 0, page.position());
    zstdNanos += System.nanoTime() - before;
    page.clear();
  }
}
