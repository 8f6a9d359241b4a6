package io.docberg.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;

/**
 * A real MongoDB on loopback: a replica set of one member, so that it has an oplog and change
 * streams. Without {@code mongod} on PATH, the test is skipped.
 */
public final class MongoServer implements AutoCloseable {
  private static final int OP_MSG = 2013;

  /** A message's length, two ids, operation and flags, and the kind of its one section. */
  private static final int HEADER_BYTES = 21;

  private static MongoServer shared;

  private final int port = Processes.freePort();
  private final Processes.Running process;

  private MongoServer() {
    process =
        Processes.command(
                program("mongod"),
                List.of("--dbpath", Processes.scratchFolder("mongo"), "--replSet", "tests"),
                List.of("--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket"),
                List.of("--wiredTigerCacheSizeGB", "0.25", "--oplogSize", "64"))
            .start()
            .awaitPort(port);
    run(
        "admin",
        "{replSetInitiate: {_id: 'tests', members: [{_id: 0, host: '%s'}]}}".formatted(host()));
    process.awaitThat(
        "a primary", () -> run("admin", "{hello: 1}").getBoolean("isWritablePrimary").getValue());
  }

  /** The server that tests share, each with databases of its own. Do not close it. */
  public static synchronized MongoServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A further, empty server. */
  public static MongoServer start() {
    return new MongoServer();
  }

  public String host() {
    return "127.0.0.1:" + port;
  }

  /** One of MongoDB's tools, such as {@code mongodump}, aimed at this server. */
  public Processes.Launch tool(String name, Object... arguments) {
    return Processes.command(program(name), "--host", host(), List.of(arguments));
  }

  /**
   * Runs a database command, given in Extended JSON, and returns its answer, which must be good.
   */
  public BsonDocument run(String database, String command) {
    return run(database, BsonDocument.parse(command));
  }

  public BsonDocument run(String database, BsonDocument command) {
    BsonDocument addressed = command.clone().append("$db", new BsonString(database));
    ByteBuffer body =
        new RawBsonDocument(addressed, new BsonDocumentCodec()).getByteBuffer().asNIO();
    ByteBuffer message =
        ByteBuffer.allocate(HEADER_BYTES + body.remaining()).order(ByteOrder.LITTLE_ENDIAN);
    message
        .putInt(message.capacity())
        .putInt(1)
        .putInt(0)
        .putInt(OP_MSG)
        .putInt(0)
        .put((byte) 0)
        .put(body);
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(message.array());
      InputStream reply = socket.getInputStream();
      int length =
          ByteBuffer.wrap(reply.readNBytes(HEADER_BYTES)).order(ByteOrder.LITTLE_ENDIAN).getInt();
      BsonDocument answer = new RawBsonDocument(reply.readNBytes(length - HEADER_BYTES));
      assertThat(answer.getNumber("ok").intValue()).as("%s", answer).isOne();
      assertThat(answer).doesNotContainKey("writeErrors");
      return answer;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Inserts documents, given in Extended JSON. */
  public void insert(String database, String collection, List<String> documents) {
    run(
        database,
        "{insert: '%s', documents: [%s]}".formatted(collection, String.join(",", documents)));
  }

  @Override
  public void close() {
    process.close();
  }

  private static Path program(String name) {
    return Prerequisites.onPath(name).orElseThrow(() -> Prerequisites.missing(name + " on PATH"));
  }
}
