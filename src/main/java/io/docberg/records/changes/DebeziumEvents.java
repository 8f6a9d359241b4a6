package io.docberg.records.changes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.records.changes.ChangeReader.ChangeEvent;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Reads Debezium's events, bare or with their schema. */
final class DebeziumEvents implements ChangeReader {
  /** What PostgreSQL's connector puts in place of a large value that an update left alone. */
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  /** For text, and for a binary column in each of the connector's modes. */
  private static final String[] UNAVAILABLE_SPELLINGS =
      Stream.of(
              UNAVAILABLE,
              Base64.getEncoder().encodeToString(UNAVAILABLE.getBytes(UTF_8)),
              HexFormat.of().formatHex(UNAVAILABLE.getBytes(UTF_8)))
          .map(text -> '"' + text + '"')
          .toArray(String[]::new);

  private static final byte[] PAYLOAD = JsonText.quote("payload");

  private final EventFields fields =
      new EventFields(
          "op",
          "before",
          "after",
          "ts_ms",
          "source.connector",
          "source.lsn",
          "source.sequence",
          "source.file",
          "source.pos",
          "source.row",
          "source.ts_ms",
          "source.ord");
  private final Normalizer rows = new Normalizer(Wrappers.NONE);
  private final Normalizer texts;

  DebeziumEvents(Wrappers wrappers) {
    this.texts = new Normalizer(wrappers);
  }

  @Override
  public Optional<ChangeEvent> read(Document event) throws InvalidRecord {
    int payload = JsonText.member(event.bytes(), 0, event.length(), PAYLOAD);
    byte[] json = Arrays.copyOfRange(event.bytes(), Math.max(payload, 0), event.length());
    if (json[0] == 'n') {
      return Optional.empty();
    }
    fields.read(json, json.length);
    boolean mongo = fields.text("source.connector").equals(Optional.of("mongodb"));
    String operation =
        fields
            .text("op")
            .orElseThrow(
                () ->
                    new InvalidRecord(
                        "no op, so it is no Debezium event; leave out the transform that extracts the new record's state"));
    switch (operation) {
      case "c", "r", "u" -> {
        Document after =
            row(
                "after",
                mongo
                    ? "no after; set the connector's capture.mode to change_streams_update_full"
                    : "no after; have the source log whole rows, as binlog_row_image=FULL does");
        if (operation.equals("u")
            && Strings.CS.containsAny(after.toString(), UNAVAILABLE_SPELLINGS)) {
          throw new InvalidRecord(
              "after lacks a large value; set the source table's REPLICA IDENTITY to FULL");
        }
        return Optional.of(new ChangeEvent(after, List.of(), after, position()));
      }
      case "d" -> {
        Document before =
            row(
                "before",
                mongo
                    ? "a delete without its id; set the connector's capture.mode to change_streams_update_full_with_pre_image"
                    : "a delete without its id; give the source table a primary key, or REPLICA IDENTITY FULL");
        return Optional.of(new ChangeEvent(before, List.of(), null, position()));
      }
      case "m" -> {
        return Optional.empty();
      }
      case "t" -> throw EventFields.endOfSource("truncate");
      default -> throw new InvalidRecord("the op %s is unknown", operation);
    }
  }

  /** The MongoDB connector gives a document as a string of Extended JSON. */
  private Document row(String field, String ifMissing) throws InvalidRecord {
    byte[] json = fields.json(field).orElseThrow(() -> new InvalidRecord(ifMissing));
    return json[0] == '"' ? texts.read(JsonText.utf8(json, 0, json.length)) : rows.read(json);
  }

  private String position() throws InvalidRecord {
    Optional<String> binlog =
        fields
            .text("source.file")
            .flatMap(
                file ->
                    fields
                        .sortable("source.pos")
                        .map(
                            offset ->
                                EventFields.padded(
                                        StringUtils.getDigits(
                                            file.substring(file.lastIndexOf('.') + 1)))
                                    + "."
                                    + offset
                                    + "."
                                    + fields.sortable("source.row").orElse("")));
    return fields
        .sortable("source.lsn")
        .or(() -> binlog)
        .or(this::positionWithoutLsn)
        .or(
            () ->
                fields
                    .sortable("source.ts_ms")
                    .or(() -> fields.sortable("ts_ms"))
                    .map(time -> time + fields.sortable("source.ord").map("."::concat).orElse("")))
        .orElseThrow(
            () ->
                new InvalidRecord(
                    "no lsn, file and pos, or ts_ms in source, so it has no place in the log"));
  }

  /**
   * A row of PostgreSQL's incremental snapshot has no LSN of its own, and its time would not
   * compare with one. It stands at the last LSN that the stream had reached, or else before all
   * events.
   */
  private Optional<String> positionWithoutLsn() {
    return fields
        .text("source.connector")
        .filter("postgresql"::equals)
        .map(
            connector ->
                EventFields.padded(
                    fields.text("source.sequence").stream()
                        .flatMap(both -> Pattern.compile("\\d+").matcher(both).results())
                        .map(MatchResult::group)
                        .reduce("0", (earlier, later) -> later)));
  }
}
