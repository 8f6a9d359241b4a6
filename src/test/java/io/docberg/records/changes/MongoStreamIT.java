package io.docberg.records.changes;

import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import io.docberg.job.load.Loads;
import io.docberg.testing.MongoServer;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table follows a real MongoDB from a dump that was taken while it changed. */
class MongoStreamIT {
  private static final String DATABASE = "followed";

  private final Random random = new Random(13);
  private final String session = "lsid: {id: {$uuid: '%s'}}".formatted(UUID.randomUUID());
  private MongoServer mongo;
  private int transactions;

  @Test
  void theViewEqualsTheCollection(@TempDir Path folder) {
    if (Processes.command("python3", "-c", "import pymongo").run().status() != 0) {
      throw Prerequisites.missing("python3 with PyMongo");
    }
    mongo = MongoServer.shared();
    String name = "orders";
    Path changes = folder.resolve("changes");
    mongo.insert(
        DATABASE, name, IntStream.range(0, 200).mapToObj("{_id: %d, n: 0}"::formatted).toList());
    Path script = Prerequisites.PROJECT.resolve("docs/examples/follow_mongo.py");
    try (Processes.Running stream =
            Processes.command(
                    "python3", script, "mongodb://" + mongo.host(), DATABASE, name, changes)
                .start()
                .awaitOutput("Watching.");
        Processes.Running dump =
            mongo
                .tool(
                    "mongodump",
                    "--db",
                    DATABASE,
                    "--collection",
                    name,
                    "--out",
                    folder.resolve("dump"))
                .start()) {
      IntStream.range(0, 300).forEach(step -> change(name));
      dump.await().succeeded();
      mongo.insert(DATABASE, name, List.of("{_id: 'last'}"));
      stream.awaitThat(
          "the last event",
          () -> eventsIn(changes).stream().anyMatch(event -> event.contains("\"last\"")));
    }

    Loads loads = new Loads(folder);
    List<Path> files = new ArrayList<>();
    // Cut through transactions and named in no order, so that nothing but the events can tell it.
    for (List<String> some : ListUtils.partition(eventsIn(changes), 7)) {
      files.add(
          loads.file(
              "log/" + random.nextLong() + ".json", String.join("\n", some).getBytes(UTF_8)));
    }
    Collections.shuffle(files, random);

    loads.load(folder.resolve("dump"));
    for (List<Path> some : ListUtils.partition(files, 20)) {
      assertThat(
              loads
                  .load(Stream.concat(some.stream(), Stream.of("--changes=mongo")).toArray())
                  .get("rejected")
                  .asInt())
          .isZero();
    }

    Loads collection = new Loads(folder);
    mongo
        .tool(
            "mongoexport",
            "--db",
            DATABASE,
            "--collection",
            name,
            "--out",
            folder.resolve("now.json"))
        .start()
        .await()
        .succeeded();
    collection.load(folder.resolve("now.json"));
    String query = "SELECT id, to_json(doc) FROM %s ORDER BY id";
    assertThat(rows(query.formatted(loads.view())))
        .hasSizeGreaterThan(100)
        .isEqualTo(rows(query.formatted(collection.view())));
  }

  private static List<String> eventsIn(Path folder) {
    return Stream.of(folder.toFile().listFiles(file -> file.getName().endsWith(".json")))
        .sorted()
        .flatMap(file -> linesOf(file).stream())
        .toList();
  }

  private void change(String collection) {
    int id = random.nextInt(260);
    if (random.nextInt(5) > 0) {
      write(collection, id, "");
      return;
    }
    String transaction =
        ", %s, txnNumber: {$numberLong: '%d'}, autocommit: false"
            .formatted(session, ++transactions);
    write(collection, id, transaction + ", startTransaction: true");
    IntStream.range(0, 3).forEach(step -> write(collection, id, transaction));
    mongo.run("admin", "{commitTransaction: 1" + transaction + "}");
  }

  private void write(String collection, int id, String transaction) {
    String command =
        switch (random.nextInt(4)) {
          case 0 -> "delete: '%s', deletes: [{q: {_id: %d}, limit: 1}]";
          case 1 ->
              "update: '%s', updates: [{q: {_id: %d}, u: {$inc: {n: 1}, $currentDate: {at: true}}}]";
          default ->
              "update: '%s', updates: [{q: {_id: %d}, u: {n: "
                  + random.nextInt(1000)
                  + ", tags: [{$numberLong: '7'}]}, upsert: true}]";
        };
    mongo.run(DATABASE, "{" + command.formatted(collection, id) + transaction + "}");
  }
}
