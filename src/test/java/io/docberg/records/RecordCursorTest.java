package io.docberg.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.error.Warnings;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.normalize.Document;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.SourceFile;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import io.docberg.source.range.Reads;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.bson.RawBsonDocument;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the cursor of every format promises. */
class RecordCursorTest {
  private static final int RECORDS = 3000;
  private static final String BAD = "{\"n\":oops}";
  private static final ReadSettings AT_PATH =
      ReadSettings.DEFAULTS.withRecordsAt(Optional.of("pages[*].items"));

  @TempDir Path folder;

  /** Record n is an object with that number, but each seventh is bad where a format allows it. */
  private static boolean isBad(String name, int n) {
    return n % 7 == 3 && name.matches(".*(json|csv)");
  }

  private static String joined(int from, int to, String separator) {
    return IntStream.range(from, to)
        .mapToObj(n -> isBad("json", n) ? BAD : good(n))
        .collect(Collectors.joining(separator));
  }

  private static String good(int n) {
    return "{\"n\":" + n + "}";
  }

  private SourceFile write(String name) throws IOException {
    Path path = folder.resolve(name);
    switch (name) {
      case "lines.json" -> Files.writeString(path, joined(0, RECORDS, "\n"));
      case "array.json" -> Files.writeString(path, "[" + joined(0, RECORDS, ", ") + "]");
      case "path.json" ->
          Files.writeString(
              path,
              "{\"pages\":[{\"items\":[%s]},{\"items\":[]},{\"items\":[%s]}]}"
                  .formatted(joined(0, 2, ","), joined(2, RECORDS, ",")));
      case "a.csv" ->
          Files.writeString(
              path,
              IntStream.range(0, RECORDS)
                  .mapToObj(n -> isBad(name, n) ? "1,2" : "" + n)
                  .collect(Collectors.joining("\n", "n\n", "\n")));
      case "a.bson" -> writeBson(path);
      case "a.avro" -> writeAvro(path);
      default -> {
        return writeWithSpark(path, name.substring("a.".length()));
      }
    }
    return Reads.list(path).get(0);
  }

  private static void writeBson(Path path) throws IOException {
    try (SeekableByteChannel file =
        Files.newByteChannel(Files.createFile(path), StandardOpenOption.WRITE)) {
      for (int n = 0; n < RECORDS; n++) {
        file.write(RawBsonDocument.parse(good(n)).getByteBuffer().asNIO());
      }
    }
  }

  private static void writeAvro(Path path) throws IOException {
    Schema schema = SchemaBuilder.record("r").fields().requiredInt("n").endRecord();
    try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      file.create(schema, path.toFile());
      for (int n = 0; n < RECORDS; n++) {
        file.append(new GenericRecordBuilder(schema).set("n", n).build());
      }
    }
  }

  /** With several row groups or stripes. */
  private static SourceFile writeWithSpark(Path path, String format) {
    SharedSpark.session()
        .range(0, RECORDS, 1, 1)
        .toDF("n")
        .write()
        .option("parquet.block.size", 2000)
        .option("orc.stripe.size", 1)
        .option("orc.rows.between.memory.checks", 1)
        .format(format)
        .save(path.toString());
    return Reads.list(path).get(0);
  }

  private static DocumentReader reader(String name) {
    return new DocumentReader(
            name.equals("path.json") ? AT_PATH : ReadSettings.DEFAULTS, CsvDialect.DETECTED)
        .withHints();
  }

  private static OpenRange open(FileRange range) throws IOException {
    OpenRange open = new OpenRange(range, Reads.STORAGE, bytes -> {});
    assertThat(open.nextMember()).isTrue();
    return open;
  }

  /** A bad record has no JSON. */
  private record Pulled(Optional<String> json, long offset, String raw) {}

  private static List<Pulled> pull(DocumentReader reader, FileRange range, int most)
      throws IOException {
    List<Pulled> pulled = new ArrayList<>();
    try (OpenRange open = open(range);
        RecordCursor<Document> cursor = reader.open(open, Warnings.IGNORED, Warnings.IGNORED)) {
      while (pulled.size() < most && cursor.next()) {
        Optional<String> json;
        try {
          json = Optional.of(cursor.record().toString());
        } catch (InvalidRecord invalid) {
          json = Optional.empty();
        }
        pulled.add(new Pulled(json, cursor.offset(), new String(cursor.raw(), UTF_8)));
      }
    }
    return pulled;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lines.json",
        "array.json",
        "path.json",
        "a.bson",
        "a.csv",
        "a.avro",
        "a.parquet",
        "a.orc"
      })
  void stopsAnywhereAndGivesWhatAWholeReadDoes(String name) throws IOException {
    SourceFile file = write(name);
    FileRange range = FileRange.whole(file, Optional.empty());
    DocumentReader reader = reader(name);

    List<Pulled> few = pull(reader, range, 5);
    List<Pulled> all = pull(reader, range, Integer.MAX_VALUE);

    assertThat(all).hasSize(RECORDS).startsWith(few.toArray(Pulled[]::new));
    String text = name.matches(".*(json|csv)") ? Files.readString(folder.resolve(name)) : "";
    for (int n = 0; n < RECORDS; n++) {
      Pulled record = all.get(n);
      String json = name.endsWith("csv") ? "{\"n\":\"" + n + "\"}" : good(n);
      assertThat(record.json()).isEqualTo(isBad(name, n) ? Optional.empty() : Optional.of(json));
      assertThat(record.raw()).isNotEmpty();
      assertThat(text.isEmpty() || text.startsWith(record.raw(), (int) record.offset())).isTrue();
    }
    try (OpenRange open = open(range)) {
      assertThat(reader.count(open)).isEqualTo(RECORDS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"lines.json", "a.parquet", "a.orc"})
  void countsWhatEachRangeHolds(String name) throws IOException {
    SourceFile file = write(name);
    List<Long> counts = new ArrayList<>();
    for (FileRange range : Reads.plan(file, file.size() / 9).ranges()) {
      try (OpenRange open = open(range)) {
        long count = reader(name).count(open);
        assertThat(pull(reader(name), range, Integer.MAX_VALUE)).hasSize((int) count);
        counts.add(count);
      }
    }

    assertThat(counts).filteredOn(count -> count > 0).hasSizeGreaterThan(1);
    assertThat(counts.stream().mapToLong(Long::longValue).sum()).isEqualTo(RECORDS);
  }
}
