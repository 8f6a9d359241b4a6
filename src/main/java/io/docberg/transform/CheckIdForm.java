package io.docberg.transform;

import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.table.rules.IdKinds;
import java.util.Map;

/**
 * Rejects a record that a merge would take for another whose id only reads the same, and notes the
 * kinds of the others' ids.
 *
 * @param keptForms for the ids that come in several forms, the one that is no reject
 */
record CheckIdForm(Map<String, Integer> keptForms, Observations observations) implements Step {
  @Override
  public boolean apply(RecordState state) throws InvalidRecord {
    Integer kept = keptForms.isEmpty() ? null : keptForms.get(state.id.toString());
    if (kept != null && IdForms.clash(kept, state.idForm)) {
      throw new InvalidRecord(
          "its id is %s, and reads the same as that of another document, which is %s; a merge keeps one row for both",
          Message.of(IdForms.describe(state.idForm)), Message.of(IdForms.describe(kept)));
    }
    observations.idForms |= state.idForm;
    if (state.resourceTypeAt != JsonText.ABSENT) {
      observations.resourceType =
          IdKinds.join(observations.resourceType, IdKinds.ofType(state.resourceType()));
    }
    return true;
  }
}
