package io.docberg.output.remote;

import io.docberg.output.RejectLine;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** One run's bad records, as JSON lines with the columns of a rejects table. */
public record RejectsFile(Path path, RandomAccessFile file) implements Closeable {
  /** Opens the file without what lies past the checkpoint, since those records are read again. */
  public RejectsFile(Path path, long checkpointBytes) throws IOException {
    this(path, new RandomAccessFile(path.toFile(), "rw"));
    file.setLength(Math.min(checkpointBytes, file.length()));
    file.seek(file.length());
  }

  public void add(String source, long recordNumber, long offset, String reason, byte[] raw)
      throws IOException {
    file.write(RejectLine.of(source, recordNumber, offset, reason, raw));
  }

  /** Puts all rejects so far on the disk, and gives their length. */
  public long sync() throws IOException {
    file.getFD().sync();
    return file.length();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (file.length() == 0) {
        Files.delete(path);
      }
    }
  }
}
