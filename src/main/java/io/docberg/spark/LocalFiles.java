package io.docberg.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.functional.RemoteIterators;

/**
 * Hadoop's local file system, less its costs for each file: a checksum file beside it, and, without
 * Hadoop's native library, a {@code chmod} process to write it and an {@code ls} to list it.
 */
public final class LocalFiles extends LocalFileSystem {
  public LocalFiles() {
    super(new WithoutProcesses());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  /** Leaves out owners and permissions, which nothing reads and a vanished file fails to give. */
  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path folder) throws IOException {
    List<LocatedFileStatus> located = new ArrayList<>();
    for (FileStatus file : listStatus(folder)) {
      FileStatus plain =
          new FileStatus(
              file.getLen(),
              file.isDirectory(),
              file.getReplication(),
              file.getBlockSize(),
              file.getModificationTime(),
              file.getPath());
      located.add(new LocatedFileStatus(plain, getFileBlockLocations(plain, 0, plain.getLen())));
    }
    return RemoteIterators.remoteIteratorFromIterable(located);
  }

  private static final class WithoutProcesses extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      if (permission.getStickyBit()) {
        super.setPermission(path, permission);
      } else {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(), PosixFilePermissions.fromString(permission.toString()));
      }
    }
  }
}
