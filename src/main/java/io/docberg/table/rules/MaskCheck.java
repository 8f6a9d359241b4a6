package io.docberg.table.rules;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.path.JsonPath;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.collections4.ListUtils;

/** The part of a {@link RuleCheck} that keeps masked fields from coming in the clear. */
record MaskCheck(String table, TableRules had, HashKey key) {
  /**
   * The user's masks, else the table's. Once there are rows, only an overwrite may change them, and
   * only one that names the hashed fields may change their key.
   */
  Masks settle(RuleRequest asked, boolean overwrites, boolean hasRows, Consumer<Message> changes) {
    Masks known = had.masks();
    Masks wanted =
        new Masks(
            named(asked.dropFields(), known.dropped()),
            named(asked.hashFields(), known.hashed()),
            key.check());
    if (!wanted.hashed().isEmpty() && wanted.keyCheck().isEmpty()) {
      throw DocbergException.usage(
          "Cannot load %s: its hashed fields need their key. Set %s.", table, HashKey.PLACES);
    }
    if (!known.hashed().isEmpty()
        && !wanted.hashed().isEmpty()
        && !wanted.keyCheck().equals(known.keyCheck())) {
      if (!overwrites || asked.hashFields().isEmpty()) {
        throw DocbergException.usage(
            "Cannot load %s: its fields were hashed with another key. Set %s to that one.",
            table, HashKey.PLACES);
      }
      changes.accept(
          Message.of(
              "The fields of %s were hashed with another key before, so every hash changes.",
              table));
    }
    Masks lifted = known.without(wanted);
    if (!overwrites && (!lifted.isEmpty() || (hasRows && !wanted.without(known).isEmpty()))) {
      throw DocbergException.usage(
          "Cannot load %s with those masked fields: it has [%s] dropped and [%s] hashed. Leave %s and %s out, or change them with %s.",
          table,
          TableRules.toText(known.dropped()),
          TableRules.toText(known.hashed()),
          option("drop-fields"),
          option("hash-fields"),
          option("action", "overwrite"));
    }
    if (hasRows && !wanted.without(known).isEmpty()) {
      changes.accept(
          Message.of(
              "The earlier snapshots of %s have the newly masked values until `docberg maintain` with %s.",
              table, option("older-than", "0s")));
    }
    List<JsonPath> bare = ListUtils.removeAll(lifted.all(), wanted.all());
    if (!bare.isEmpty()) {
      changes.accept(
          Message.of("From now on, %s no longer masks %s.", table, TableRules.toText(bare)));
    }
    return wanted;
  }

  /** A mask that an earlier release stored has two readings, and naming it again keeps both. */
  private static List<JsonPath> named(Optional<List<JsonPath>> asked, List<JsonPath> known) {
    return asked
        .map(
            masks ->
                ListUtils.union(
                    masks, known.stream().filter(mask -> isReadingOf(mask, masks)).toList()))
        .orElse(known);
  }

  private static boolean isReadingOf(JsonPath mask, List<JsonPath> named) {
    String dotted =
        mask.segments().stream()
            .map(step -> step.name().orElse(""))
            .collect(Collectors.joining("."));
    return JsonPath.parseDotted(dotted).equals(mask)
        && TableRules.readingsOf(dotted).anyMatch(named::contains);
  }

  /** Refuses masks that take away what a merge goes by. */
  void requireFit(TableRules rules, boolean merges, List<JsonPath> idFields) {
    Masks masks = rules.masks();
    Optional<String> orderBy = rules.identity().orderBy();
    Optional<JsonPath> overRank = orderBy.map(JsonPath::parse).flatMap(masks::over);
    if (overRank.isPresent()) {
      throw DocbergException.usage(
          "Cannot load %s with both %s and %s: stored rows are ranked by that field as they have it. Rank by another, or leave it unmasked.",
          table, option("order-by", orderBy.orElseThrow()), masks.asOption(overRank.get()));
    }
    Masks dropping = new Masks(masks.dropped(), List.of(), "");
    for (JsonPath field : merges ? rules.identity().idFields() : List.<JsonPath>of()) {
      Optional<JsonPath> mask = dropping.over(field);
      if (mask.isPresent()) {
        throw DocbergException.usage(
            "Cannot merge into %s with %s: that takes away the id field %s. Hash it instead.",
            table, masks.asOption(mask.get()), field);
      }
    }
    for (JsonPath field : merges ? idFields : List.<JsonPath>of()) {
      if (masks.over(field).isPresent() && rules.rowMasks().over(field).isEmpty()) {
        throw DocbergException.usage(
            "Cannot merge into %s: its rows are from before %s was masked, so they have other ids than the same records would now. Load it anew with %s.",
            table, field, option("action", "overwrite"));
      }
    }
  }
}
