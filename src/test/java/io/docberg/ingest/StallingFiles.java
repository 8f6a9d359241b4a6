package io.docberg.ingest;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The local file system of a process that is to stop at a chosen step: the first "wrote PATH" or
 * "deletes PATH" that matches the setting {@code stall.at}. It goes on once {@code stall.until}
 * exists.
 */
public final class StallingFiles extends LocalFileSystem {
  static final String STALLED = "stalled at ";

  public StallingFiles() {
    setWriteChecksum(false);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return new FSDataOutputStream(
        super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress),
        null) {
      @Override
      public void close() throws IOException {
        super.close();
        pass("wrote " + path);
      }
    };
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    pass("deletes " + path);
    return super.delete(path, recursive);
  }

  private void pass(String step) {
    if (step.matches(getConf().get("stall.at"))) {
      System.err.println(STALLED + step);
      while (!new File(getConf().get("stall.until")).exists()) {
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
