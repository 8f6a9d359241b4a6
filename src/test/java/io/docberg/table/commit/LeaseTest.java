package io.docberg.table.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.OutputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Leases on storage without locks, with short lifetimes. */
class LeaseTest {
  private static final Duration LIFETIME = Duration.ofSeconds(2);
  private static final String LOCATION = "viewfs://remote/leases/run";
  private static final Lease.CommitIntent PLEDGE = new Lease.CommitIntent(2, "uuid", "main", 7);

  @TempDir Path folder;
  private volatile boolean down;
  private FileIO io;

  @BeforeEach
  void mount() {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.viewfs.mounttable.remote.link./leases", folder.toUri().toString());
    hadoop.setBoolean("fs.viewfs.impl.disable.cache", true);
    io =
        new HadoopFileIO(hadoop) {
          @Override
          public OutputFile newOutputFile(String path) {
            if (down) {
              throw new UncheckedIOException(new IOException("no answer"));
            }
            return super.newOutputFile(path);
          }
        };
  }

  @Test
  void aLiveRunKeepsItsClaimPastTheLifetimeAndADeadOneLosesIt() throws Exception {
    try (Lease lease = new Lease(io, LOCATION, LIFETIME)) {
      Thread.sleep(LIFETIME.toMillis() + 100);
      assertThat(System.currentTimeMillis() - listed().createdAtMillis())
          .isLessThan(LIFETIME.toMillis());
      assertThat(lease.recordIntent(PLEDGE)).isTrue();
    }
    assertThat(Lease.ofDeadRun(io, listed(), Duration.ofDays(1))).isEmpty();
    assertThat(Lease.ofDeadRun(io, listed(), Duration.ofMillis(-1))).contains(PLEDGE);
  }

  @Test
  void aRunThatWasSilentForLongOrWasClearedCannotCommit() throws Exception {
    try (Lease lease = new Lease(io, LOCATION, Duration.ofMillis(400))) {
      down = true;
      Thread.sleep(400);
      down = false;
      assertThat(lease.recordIntent(PLEDGE)).isFalse();
    }
    try (Lease lease = new Lease(io, LOCATION, Lease.LIFETIME)) {
      io.deleteFile(LOCATION);
      assertThat(lease.recordIntent(PLEDGE)).isFalse();
    }
  }

  @Test
  void anEmptyLeaseOfTheFirstReleaseClearsNothing() throws IOException {
    Files.createFile(folder.resolve("run"));
    assertThat(Lease.ofDeadRun(io, listed(), Duration.ofDays(-1))).isEmpty();
  }

  private FileInfo listed() {
    return new FileInfo(LOCATION, 0, folder.resolve("run").toFile().lastModified());
  }
}
