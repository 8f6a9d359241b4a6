package io.docberg.table.commit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.table.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.spark.util.ThreadUtils;
import org.slf4j.LoggerFactory;

/**
 * A small file which says that a run is writing, and which commit it has attempted. On a local disk
 * the run holds a lock on it, so its death shows at once. Elsewhere it writes the file anew now and
 * then, and counts as dead once it has not for a lifetime.
 */
final class Lease implements Closeable {
  /** The age at which Iceberg's own orphan removal would take a run's files too. */
  static final Duration LIFETIME = Duration.ofDays(3);

  private static final int RENEWALS_A_LIFETIME = 72;
  private static final int VERSION = 2;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Closing any channel to a file drops the process's lock on it, so ours are never probed. */
  private static final Set<String> HELD = ConcurrentHashMap.newKeySet();

  /**
   * A lease's content. The components' names are part of the stored format.
   *
   * @param table the UUID of the table that the run has asked to take its files
   * @param baseSnapshot the branch's head at the time, or 0
   */
  record CommitIntent(int version, String table, String branch, long baseSnapshot) {
    static final CommitIntent NONE = new CommitIntent(VERSION, "", "", 0);

    static CommitIntent of(CommitAttempt attempt) {
      return new CommitIntent(
          VERSION,
          attempt.table().uuid().toString(),
          attempt.branch(),
          attempt.baseSnapshotId().orElse(0L));
    }
  }

  private final FileIO io;
  private final String location;
  private final Duration lifetime;
  private final Optional<FileChannel> locked;
  private final ScheduledExecutorService renewals =
      ThreadUtils.newDaemonSingleThreadScheduledExecutor("docberg-lease");
  private CommitIntent intent = CommitIntent.NONE;
  private Instant renewed = Instant.now();

  @SuppressWarnings("FutureReturnValueIgnored") // The renewals end with their executor.
  Lease(FileIO io, String location, Duration lifetime) throws IOException {
    this.io = io;
    this.location = location;
    this.lifetime = lifetime;
    HELD.add(Folders.nameOf(location));
    Optional<Path> local = localPath(location);
    this.locked = local.isPresent() ? Optional.of(createLocked(local.get())) : Optional.empty();
    write();
    if (local.isEmpty()) {
      long pause = lifetime.toMillis() / RENEWALS_A_LIFETIME;
      renewals.scheduleWithFixedDelay(this::renew, pause, pause, TimeUnit.MILLISECONDS);
    }
  }

  /**
   * What a lease says, if its run is dead. One that is empty, as in version 1, does not tell which
   * table may hold the run's files, so they are left to orphan removal.
   */
  static Optional<CommitIntent> ofDeadRun(FileIO io, FileInfo lease, Duration lifetime)
      throws IOException {
    if (!isAbandoned(lease, lifetime)) {
      return Optional.empty();
    }
    try (InputStream content = io.newInputFile(lease.location()).newStream()) {
      return Optional.of(JSON.readValue(content, CommitIntent.class))
          .filter(read -> read.version() == VERSION);
    } catch (JsonProcessingException | NotFoundException unreadable) {
      return Optional.empty();
    }
  }

  /** Records a commit that is about to be attempted; false if the run has lost its claim. */
  synchronized boolean recordIntent(CommitIntent next) {
    // A run that was silent for long gives up well before another could take it for dead.
    boolean silent = locked.isEmpty() && Instant.now().isAfter(renewed.plus(lifetime.dividedBy(2)));
    if (silent || !io.newInputFile(location).exists()) {
      return false;
    }
    intent = next;
    Uncheck.run(this::write);
    return true;
  }

  synchronized void delete() {
    io.deleteFile(location);
  }

  /** Lets go. A lease that was not deleted is now abandoned. */
  @Override
  public synchronized void close() throws IOException {
    renewals.shutdown();
    HELD.remove(Folders.nameOf(location));
    if (locked.isPresent()) {
      locked.get().close();
    }
  }

  private synchronized void renew() {
    try {
      recordIntent(intent);
    } catch (RuntimeException outage) {
      LoggerFactory.getLogger(Lease.class)
          .warn("Cannot renew {}; trying again later", location, outage);
    }
  }

  private synchronized void write() throws IOException {
    Instant now = Instant.now();
    byte[] content = JSON.writeValueAsBytes(intent);
    if (locked.isPresent()) {
      locked.get().truncate(0).write(ByteBuffer.wrap(content), 0);
      locked.get().force(false);
    } else {
      try (OutputStream file = io.newOutputFile(location).createOrOverwrite()) {
        file.write(content);
      }
    }
    renewed = now;
  }

  static boolean isAbandoned(FileInfo lease, Duration lifetime) throws IOException {
    String name = Folders.nameOf(lease.location());
    if (name.startsWith(".") || HELD.contains(name)) {
      return false;
    }
    Optional<Path> local = localPath(lease.location());
    if (local.isEmpty()) {
      return System.currentTimeMillis() - lease.createdAtMillis() > lifetime.toMillis();
    }
    synchronized (HELD) {
      try (FileChannel channel = FileChannel.open(local.get(), StandardOpenOption.WRITE);
          FileLock lock = channel.tryLock()) {
        return lock != null;
      } catch (NoSuchFileException ended) {
        return false;
      }
    }
  }

  // Locked before it has its name, or another run could see it unlocked.
  private static FileChannel createLocked(Path path) throws IOException {
    Path hidden = path.resolveSibling("." + path.getFileName());
    Files.createDirectories(hidden.getParent());
    FileChannel channel =
        FileChannel.open(hidden, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    channel.lock();
    Files.move(hidden, path, StandardCopyOption.ATOMIC_MOVE);
    return channel;
  }

  private static Optional<Path> localPath(String location) {
    return Folders.isLocal(location)
        ? Optional.of(Path.of(new org.apache.hadoop.fs.Path(location).toUri().getPath()))
        : Optional.empty();
  }
}
