package io.docberg.transform;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.json.InvalidRecord;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.Selector;
import io.docberg.records.changes.ChangeLog;
import io.docberg.records.changes.ChangeReader;
import io.docberg.records.changes.ChangeReader.ChangeEvent;
import io.docberg.table.Count;
import io.docberg.table.merge.Sequence;
import java.util.List;
import java.util.Optional;

/** Puts in an event's place the document that it brings or deletes, and its place in the log. */
final class UnwrapEvent implements Step {
  private static final List<List<String>> USUAL_KEYS =
      List.of(List.of(), List.of("_id"), List.of("id"));

  private final ChangeReader events;
  private final boolean hasUsualIds;
  private final Outcomes outcomes;
  private List<String> keyNames = List.of();

  /** {@code hasUsualIds} says that the table has rows of a plain load with no id fields named. */
  UnwrapEvent(ChangeReader events, boolean hasUsualIds, Outcomes outcomes) {
    this.events = events;
    this.hasUsualIds = hasUsualIds;
    this.outcomes = outcomes;
  }

  /** The step of a table whose masks, or whose log's rows, events would harm as documents. */
  static boolean refuse(RecordState state) {
    if (state.first) {
      for (ChangeLog kind : ChangeLog.values()) {
        if (kind.isEvent(state.requireKey())) {
          throw DocbergException.usage(
              "Cannot load change events as the documents of this table. Give %s.",
              option("changes", kind));
        }
      }
    }
    return true;
  }

  @Override
  public boolean apply(RecordState state) throws InvalidRecord {
    Optional<ChangeEvent> change = events.read(state.requireKey());
    if (change.isEmpty()) {
      outcomes.counts().add(Count.SUPERSEDED, 1);
      outcomes.endRecord();
      return false;
    }
    ChangeEvent event = change.get();
    if (!event.idFields().equals(keyNames)) {
      if (hasUsualIds && !USUAL_KEYS.contains(event.idFields())) {
        throw DocbergException.usage(
            "Cannot follow the log: the table's ids are not its keys. Load the dump again, with %s and %s.",
            option("action", "overwrite"), option("id-fields", String.join(",", event.idFields())));
      }
      keyNames = event.idFields();
      state.keyFields =
          keyNames.stream().map(name -> JsonPath.of(List.of(new Selector.Name(name)))).toList();
    }
    state.key = event.key();
    state.document = event.document();
    state.givenId = Optional.empty();
    state.sequence = Sequence.ofEvent(event.position(), state.file, event.document() == null);
    return true;
  }
}
