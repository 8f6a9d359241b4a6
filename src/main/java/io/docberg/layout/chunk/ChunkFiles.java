package io.docberg.layout.chunk;

import io.docberg.json.chunk.Chunk;
import io.docberg.json.chunk.ChunkLines;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Writes one task's chunks as gzipped lines, and can take back those of an unfinished record. */
public final class ChunkFiles implements Closeable {
  /** Snowflake loads best from files of 100 to 250 MB, compressed. */
  public static final long FILE_SIZE = 100_000_000;

  private static final int BUFFER_SIZE = 1 << 16;

  private record OpenFile(FSDataOutputStream stored, OutputStream lines) {}

  private final FileSystem fileSystem;
  private final Path folder;
  private final long fileSize;
  private final List<Path> files = new ArrayList<>();
  private @Nullable OpenFile open;

  /** The size of the last file's lines. */
  private long length;

  // The number of files, and that size, when the last record ended.
  private int keptFiles;
  private long keptLength;

  public ChunkFiles(FileSystem fileSystem, Path folder, long fileSize) {
    this.fileSystem = fileSystem;
    this.folder = folder;
    this.fileSize = fileSize;
  }

  public void write(Chunk chunk) throws IOException {
    OutputStream lines =
        open == null || open.stored.getPos() >= fileSize ? startFile() : open.lines;
    length += ChunkLines.write(chunk, lines);
  }

  public void endRecord() {
    keptFiles = files.size();
    keptLength = length;
  }

  /** Drops what was written since the last record ended. A gzip file can only be copied shorter. */
  public void withdraw() throws IOException {
    if (files.size() == keptFiles && length == keptLength) {
      return;
    }
    close();
    files.subList(keptFiles, files.size()).clear();
    length = 0;
    if (keptFiles > 0) {
      Path longer = files.remove(keptFiles - 1);
      try (InputStream lines = new GZIPInputStream(fileSystem.open(longer), BUFFER_SIZE)) {
        length = IOUtils.copyLarge(lines, startFile(), 0, keptLength);
      }
    }
  }

  /** The files that hold the chunks, in order. Others may be left in the folder. */
  public List<Path> finish() throws IOException {
    close();
    return files;
  }

  @Override
  public void close() throws IOException {
    OpenFile last = open;
    open = null;
    if (last != null) {
      last.lines.close();
    }
  }

  private OutputStream startFile() throws IOException {
    close();
    Path path = new Path(folder, UUID.randomUUID().toString());
    GzipParameters fast = new GzipParameters();
    fast.setCompressionLevel(Deflater.BEST_SPEED);
    fast.setBufferSize(BUFFER_SIZE);
    FSDataOutputStream stored = fileSystem.create(path);
    open =
        new OpenFile(
            stored,
            new BufferedOutputStream(new GzipCompressorOutputStream(stored, fast), BUFFER_SIZE));
    files.add(path);
    length = 0;
    return open.lines;
  }
}
