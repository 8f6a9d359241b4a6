package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.job.command.JobContext;
import io.docberg.layout.document.Masks;
import io.docberg.table.TableName;
import io.docberg.table.ledger.Ledger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a table remembers of its masked fields, so that no later load brings them in the clear. */
final class MaskSettings {
  private static final String DROPPED = "drop-fields";
  private static final String HASHED = "hash-fields";
  private static final String CHECK = "hash-check";
  private static final String VARIABLE = "DOCBERG_HASH_SECRET";
  private static final String SETTING = "spark.docberg.hash.secret";

  private MaskSettings() {}

  /**
   * The user's fields, else the table's. Only an overwrite that names them may change them or the
   * key.
   */
  static Masks settle(JobContext context, LoadRequest request, TableName table, Ledger ledger) {
    // A table that was replaced, or whose loads are all on a branch, has no record but keeps its
    // masks.
    Map<String, String> stored =
        ledger.settings().isEmpty() ? ledger.tableWideSettings() : ledger.settings();
    List<String> dropped =
        fields(request.following().dropFields(), stored.getOrDefault(DROPPED, ""));
    List<String> hashed = fields(request.following().hashFields(), stored.getOrDefault(HASHED, ""));
    String secret =
        hashed.isEmpty()
            ? ""
            : context.spark().conf().get(SETTING, System.getenv().getOrDefault(VARIABLE, ""));
    if (secret.isEmpty() && !hashed.isEmpty()) {
      throw DocbergException.usage(
          "Cannot load %s: its hashed fields need their key. Set $%s or %s.",
          table, VARIABLE, SETTING);
    }
    Masks masks = new Masks(dropped, hashed, secret);
    Map<String, String> wanted = toRemember(masks);
    if (stored.entrySet().containsAll(wanted.entrySet())
        || (ledger.snapshotId().isEmpty() && !stored.containsKey(HASHED))) {
      return masks;
    } else if (request.replacesAll()
        && (hashed.isEmpty()
            || !request.following().hashFields().isEmpty()
            || masks.checkValue().equals(stored.get(CHECK)))) {
      if (!stored.getOrDefault(CHECK, "").isEmpty()
          && !masks.checkValue().equals(stored.get(CHECK))) {
        context
            .reporter()
            .warn(
                "The fields of "
                    + table
                    + " were hashed with another key before, so every hash changes.");
      }
      return masks;
    } else if (Stream.of(DROPPED, HASHED)
        .allMatch(key -> Objects.equals(stored.get(key), wanted.get(key)))) {
      throw DocbergException.usage(
          "Cannot load %s: its fields were hashed with another key. Set $%s or %s to that one.",
          table, VARIABLE, SETTING);
    }
    throw DocbergException.usage(
        "Cannot load %s with those masked fields: its rows were loaded with [%s] dropped and [%s] hashed. Leave %s and %s out, or change them with %s.",
        table,
        stored.getOrDefault(DROPPED, ""),
        stored.getOrDefault(HASHED, ""),
        Message.option(DROPPED),
        Message.option(HASHED),
        Message.option("action", "overwrite"));
  }

  static Map<String, String> toRemember(Masks masks) {
    return masks.isEmpty()
        ? Map.of()
        : Map.of(
            DROPPED,
            String.join(",", masks.dropped()),
            HASHED,
            String.join(",", masks.hashed()),
            CHECK,
            masks.checkValue());
  }

  private static List<String> fields(List<String> named, String stored) {
    return named.isEmpty()
        ? List.of(StringUtils.split(stored, ','))
        : named.stream().sorted().distinct().toList();
  }
}
