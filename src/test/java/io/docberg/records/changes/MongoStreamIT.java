package io.docberg.records.changes;

import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.MongoServer;
import io.docberg.testing.Processes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.json.JsonMode;
import org.bson.json.JsonWriterSettings;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table follows a real MongoDB from a dump that was taken while it changed. */
class MongoStreamIT {
  private static final String DATABASE = "followed";
  private static final JsonWriterSettings CANONICAL =
      JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();

  private final Random random = new Random(13);
  private final String session = "lsid: {id: {$uuid: '%s'}}".formatted(UUID.randomUUID());
  private MongoServer mongo;
  private int transactions;

  @ParameterizedTest
  @ValueSource(strings = {"updateLookup", "required"})
  void theViewEqualsTheCollection(String fullDocument, @TempDir Path folder) {
    mongo = MongoServer.shared();
    String name = fullDocument.toLowerCase(Locale.ROOT);
    mongo.run(
        DATABASE, "{create: '%s', changeStreamPreAndPostImages: {enabled: true}}".formatted(name));
    mongo.insert(
        DATABASE, name, IntStream.range(0, 200).mapToObj("{_id: %d, n: 0}"::formatted).toList());
    // A change stream is read from a time before the dump, here in one go at the end.
    BsonValue start = mongo.run(DATABASE, "{ping: 1}").get("operationTime");
    try (Processes.Running dump =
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
    }

    Loads loads = new Loads(folder);
    List<Path> files = new ArrayList<>();
    BsonDocument stream =
        BsonDocument.parse(
            "{aggregate: '%s', pipeline: [{$changeStream: {fullDocument: '%s', startAtOperationTime: {$timestamp: {t: %d, i: %d}}}}], cursor: {batchSize: 100000}}"
                .formatted(
                    name,
                    fullDocument,
                    start.asTimestamp().getTime(),
                    start.asTimestamp().getInc()));
    mongo.run(
        DATABASE,
        "{insert: '%s', documents: [{_id: 'last'}], writeConcern: {w: 'majority'}}"
            .formatted(name));
    List<BsonValue> events =
        mongo.run(DATABASE, stream).getDocument("cursor").getArray("firstBatch");
    assertThat(events.get(events.size() - 1).toString()).contains("last");
    // Names in no order, so that nothing but the events can tell it.
    for (List<BsonValue> some : ListUtils.partition(List.copyOf(events), 7)) {
      String lines =
          some.stream()
              .map(event -> event.asDocument().toJson(CANONICAL) + "\n")
              .collect(Collectors.joining());
      files.add(loads.file("log/" + random.nextLong() + ".json", lines.getBytes(UTF_8)));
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
