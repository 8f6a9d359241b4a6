package io.docberg.transform;

import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.FieldMasker;
import io.docberg.json.select.NearestPath;
import io.docberg.table.rules.HashKey;
import io.docberg.table.rules.Masks;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drops and hashes fields, and notes which of the masks that are new have matched. */
final class Mask implements Step {
  /** The first records of a task stand for the rest in the search for a better path. */
  private static final int SEARCHED = 1000;

  private final List<JsonPath> all;
  private final FieldMasker documents;
  private final FieldMasker keys;
  private final Map<JsonPath, NearestPath> unproven = new HashMap<>();
  private final Observations observations;
  private long records;

  Mask(Masks masks, HashKey key, List<JsonPath> unproven, Observations observations) {
    this.all = masks.all();
    this.documents = FieldMasker.of(masks.dropped(), masks.hashed(), key.open());
    this.keys = FieldMasker.of(masks.dropped(), masks.hashed(), key.open());
    this.observations = observations;
    unproven.forEach(mask -> this.unproven.put(mask, new NearestPath(mask)));
  }

  @Override
  public boolean apply(RecordState state) {
    Document key = state.requireKey();
    Document document = state.document;
    state.document = document == null ? null : documents.mask(document);
    state.key = key == document ? state.document : keys.mask(key);
    if (!unproven.isEmpty()) {
      prove(documents.matched());
      prove(keys.matched());
      if (document != null && records++ < SEARCHED) {
        unproven.forEach(
            (mask, search) -> {
              search.add(document);
              search.best().ifPresent(path -> observations.nearest.put(mask, path));
            });
      }
    }
    return true;
  }

  private void prove(BitSet matched) {
    for (int index = matched.nextSetBit(0); index >= 0; index = matched.nextSetBit(index + 1)) {
      if (unproven.remove(all.get(index)) != null) {
        observations.matched.add(all.get(index));
      }
    }
  }
}
