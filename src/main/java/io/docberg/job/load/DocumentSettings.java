package io.docberg.job.load;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.Wrappers;
import io.docberg.layout.document.Masks;
import io.docberg.records.changes.ChangeLog;
import io.docberg.table.Action;
import io.docberg.table.TableName;
import io.docberg.table.ledger.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a document table remembers, so that one record gets the same id and doc in every load.
 *
 * @param idFields dotted paths, or none for {@code _id}, else {@code id}
 */
record DocumentSettings(List<String> idFields, Wrappers wrappers) {
  private static final String CHANGES = "changes";
  private static final String ID_FIELDS = "id-fields";
  private static final String WRAPPERS = "wrappers";

  /** The user's settings, else the table's, else the usual ones. Only an overwrite may differ. */
  static DocumentSettings settle(LoadRequest request, TableName table, Ledger ledger) {
    Optional<DocumentSettings> remembered = from(ledger.settings());
    DocumentSettings known = remembered.orElse(new DocumentSettings(List.of(), Wrappers.MONGO));
    List<String> named = namedFields(request.mapping());
    Optional<ChangeLog> log = request.following().changes();
    // Whoever spells out _id for a table that went by it means no change.
    boolean spellsUsual =
        remembered.isPresent() && known.idFields().isEmpty() && named.equals(List.of("_id"));
    DocumentSettings wanted =
        new DocumentSettings(
            named.isEmpty() || spellsUsual ? known.idFields() : named,
            log.equals(Optional.of(ChangeLog.DYNAMODB))
                ? Wrappers.DYNAMODB
                : request.mapping().wrappers().orElse(known.wrappers()));
    String followed = logIn(ledger);
    if (!followed.isEmpty() && !log.map(ChangeLog::toString).orElse(followed).equals(followed)) {
      throw DocbergException.usage(
          "Cannot load %s with that log: it follows %s, and places in two logs do not compare.",
          table, option(CHANGES, followed));
    } else if (log.equals(Optional.of(ChangeLog.MONGO))
        && !List.of(List.of(), List.of("_id")).contains(wanted.idFields())) {
      throw DocbergException.usage(
          "Cannot use %s for %s: a delete tells only the _id, and the table has %s.",
          option(CHANGES, "mongo"), table, wanted.asOptions());
    }
    // DynamoDB's log names its keys itself, so a table that it started may still be told them.
    boolean namesKeys =
        followed.equals("dynamodb")
            && known.idFields().isEmpty()
            && wanted.wrappers() == known.wrappers();
    if (followed.equals("dynamodb")
        && !request.replacesAll()
        && known.idFields().stream().sorted().toList().equals(known.idFields())) {
      // Its rows have the keys in the order of their names, whichever is the partition key.
      wanted =
          new DocumentSettings(wanted.idFields().stream().sorted().toList(), wanted.wrappers());
    }
    if (remembered.isPresent() && !wanted.equals(known) && !request.replacesAll() && !namesKeys) {
      throw DocbergException.usage(
          "Cannot load %s with %s: it was loaded with %s. Leave those options out, or change them with %s.",
          table, wanted.asOptions(), known.asOptions(), option("action", "overwrite"));
    }
    if (log.isEmpty()
        && (request.action() == Action.MERGE || mergesAppends(request, ledger))
        && wanted.wrappers() == Wrappers.DYNAMODB
        && wanted.idFields().isEmpty()) {
      throw DocbergException.usage(
          "Cannot merge DynamoDB items without %s: an export does not say which attributes are the key. Name the partition key and any sort key.",
          option("id-fields"));
    }
    return wanted;
  }

  /** Whether the table's rows were loaded as documents. */
  static boolean isIn(Ledger ledger) {
    return ledger.settings().containsKey(WRAPPERS);
  }

  /** A dump that comes after its log must not bring back what that has changed or deleted. */
  static boolean mergesAppends(LoadRequest request, Ledger ledger) {
    return request.action() == Action.APPEND && followsLog(ledger);
  }

  static boolean followsLog(Ledger ledger) {
    return !logIn(ledger).isEmpty();
  }

  /** Whether the table has rows of plain loads alone, whose ids nobody named. */
  boolean hasUsualIds(Ledger ledger) {
    return idFields.isEmpty() && isIn(ledger) && logIn(ledger).isEmpty();
  }

  /** All that the table is to remember after a load. */
  Map<String, String> toRemember(LoadRequest request, Ledger ledger, Masks masks) {
    Map<String, String> all = new HashMap<>(ledger.settings());
    all.put(ID_FIELDS, String.join(",", idFields));
    all.put(WRAPPERS, wrappersName());
    all.putAll(MaskSettings.toRemember(masks));
    if (request.replacesAll()) {
      all.replace(CHANGES, "");
    }
    request.following().changes().ifPresent(log -> all.put(CHANGES, log.toString()));
    return all;
  }

  private static String logIn(Ledger ledger) {
    return ledger.settings().getOrDefault(CHANGES, "");
  }

  private Message asOptions() {
    return Message.of(
        "%s and %s",
        idFields.isEmpty()
            ? "the id from _id or id"
            : option("id-fields", String.join(",", idFields)),
        option("wrappers", wrappersName()));
  }

  private String wrappersName() {
    return wrappers.name().toLowerCase(Locale.ROOT);
  }

  private static Optional<DocumentSettings> from(Map<String, String> stored) {
    String fields = stored.getOrDefault(ID_FIELDS, "");
    return Optional.ofNullable(stored.get(WRAPPERS))
        .map(
            wrappers ->
                new DocumentSettings(
                    fields.isEmpty() ? List.of() : List.of(fields.split(",", -1)),
                    Wrappers.valueOf(wrappers.toUpperCase(Locale.ROOT))));
  }

  private static List<String> namedFields(Mapping mapping) {
    List<String> columns = mapping.idColumns();
    if (columns.isEmpty() || (columns.size() == 1 && columns.get(0).equalsIgnoreCase("id"))) {
      return mapping.idFields();
    }
    if (!mapping.idFields().isEmpty() && !mapping.idFields().equals(columns)) {
      throw DocbergException.usage(
          "Cannot use both %s and %s: on a document table each names the id's fields. Give one.",
          option("id-fields"), option("id-columns"));
    }
    return columns;
  }
}
