package io.docberg.transform;

import io.docberg.json.path.JsonPath;
import java.util.List;

/** Notes what the id's value was in the source, which its text no longer tells. */
final class ReadIdForm implements Step {
  private final List<JsonPath> fields;
  private final boolean seesWrappers;
  private List<JsonPath> keyFields = List.of();
  private IdForms forms;

  /** An event's key has been normalized twice, so its wrappers are not seen. */
  ReadIdForm(List<JsonPath> fields, boolean seesWrappers) {
    this.fields = fields;
    this.seesWrappers = seesWrappers;
    this.forms = new IdForms(fields, seesWrappers);
  }

  @Override
  public boolean apply(RecordState state) {
    if (fields.isEmpty() && !state.keyFields.equals(keyFields)) {
      keyFields = state.keyFields;
      forms = new IdForms(keyFields, seesWrappers);
    }
    state.idForm = state.untyped ? IdForms.UNKNOWN : forms.of(state.requireKey());
    return true;
  }
}
