package io.docberg.ingest;

import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.TaskContext;

/** The local disk under the scheme {@code hooked}, where a test can act while a task reads. */
public final class HookedFiles extends RawLocalFileSystem {
  interface Hook {
    void beforeRead(long position) throws IOException;
  }

  private static volatile Hook hook;

  /** The source to name so that the hook sees the tasks' reads of a file. */
  static String source(java.nio.file.Path file, Hook beforeRead) {
    hook = beforeRead;
    SharedSpark.session()
        .sparkContext()
        .hadoopConfiguration()
        .set("fs.hooked.impl", HookedFiles.class.getName());
    return "hooked:" + file;
  }

  @Override
  public URI getUri() {
    return URI.create("hooked:///");
  }

  @Override
  public String getScheme() {
    return "hooked";
  }

  /** Without the permissions, which the superclass finds only for {@code file} paths. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(
        local.getLen(),
        local.isDirectory(),
        1,
        local.getBlockSize(),
        local.getModificationTime(),
        local.getPath());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    FSDataInputStream file = super.open(path, bufferSize);
    return new FSDataInputStream(
        new FSInputStream() {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            if (TaskContext.get() != null) {
              hook.beforeRead(file.getPos());
            }
            return file.read(buffer, offset, Math.min(length, 4096));
          }

          @Override
          public int read() throws IOException {
            return file.read();
          }

          @Override
          public void seek(long position) throws IOException {
            file.seek(position);
          }

          @Override
          public long getPos() throws IOException {
            return file.getPos();
          }

          @Override
          public boolean seekToNewSource(long position) {
            return false;
          }

          @Override
          public void close() throws IOException {
            file.close();
          }
        });
  }
}
