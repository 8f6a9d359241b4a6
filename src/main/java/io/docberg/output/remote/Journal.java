package io.docberg.output.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.docberg.error.DocbergException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The local folder of the pushes to one table, held by one push at a time, and its journal. */
public final class Journal implements Closeable {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(SerializationFeature.INDENT_OUTPUT)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  /**
   * A chunk that the warehouse was asked to load, and may or may not have loaded.
   *
   * @param rowsBefore the table's row count just before
   * @param after the checkpoint that holds once the chunk is in the table
   */
  record Pending(String stageRef, long rows, long rowsBefore, Checkpoint after) {}

  record Content(int version, Checkpoint done, @Nullable Pending pending) {}

  private final Path folder;
  private final FileChannel lock;
  private Content content = new Content(VERSION, Checkpoint.NONE, null);

  private Journal(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
  }

  public static Journal open(Path stateFolder, String tableName, String jdbcUrl)
      throws IOException {
    String table = tableName.toLowerCase(Locale.ROOT);
    // A JDBC URL's parameters may change from run to run without meaning another warehouse.
    String server = jdbcUrl.replaceAll("/*([;?].*)?$", "");
    UUID warehouse = UUID.nameUUIDFromBytes(server.getBytes(UTF_8));
    Journal journal =
        new Journal(stateFolder.resolve(table + "-" + warehouse.toString().substring(0, 8)));
    try {
      if (!journal.tryLock()) {
        throw DocbergException.other(
            null, "Cannot push to %s: another push to it is running. Wait for its end.", table);
      }
      journal.read();
      return journal;
    } catch (IOException | RuntimeException e) {
      journal.lock.close();
      throw e;
    }
  }

  Path file() {
    return folder.resolve("journal.json");
  }

  public Path chunkFile() {
    return folder.resolve("chunk.parquet");
  }

  public Path rejectsFile(String runId) {
    return folder.resolve("rejects-" + runId + ".json");
  }

  public Checkpoint done() {
    return content.done();
  }

  Optional<Pending> pending() {
    return Optional.ofNullable(content.pending());
  }

  /** Notes a chunk before the warehouse hears of it. */
  void expect(Pending pending) {
    write(new Content(VERSION, done(), pending));
  }

  /** Moves to a checkpoint, with no chunk in doubt. */
  public void reach(Checkpoint checkpoint) {
    write(new Content(VERSION, checkpoint, null));
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(chunkFile());
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  private void read() throws IOException {
    if (!Files.exists(file())) {
      return;
    }
    try {
      JsonNode stored = JSON.readTree(file().toFile());
      if (stored.path("version").asInt() != VERSION) {
        throw unreadable("it is not of version " + VERSION + ", which this docberg reads");
      }
      content = JSON.treeToValue(stored, Content.class);
    } catch (JsonProcessingException e) {
      throw unreadable("it is damaged");
    }
  }

  private DocbergException unreadable(String reason) {
    return DocbergException.other(
        null,
        "Cannot read the journal %s: %s. Without that file, a push sends every row again.",
        file(),
        reason);
  }

  private void write(Content next) {
    try {
      Path draft = folder.resolve("journal.tmp");
      Files.write(draft, JSON.writeValueAsBytes(next), CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
      Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
      try (FileChannel directory = FileChannel.open(folder)) {
        directory.force(true);
      }
      content = next;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
