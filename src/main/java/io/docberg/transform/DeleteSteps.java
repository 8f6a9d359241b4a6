package io.docberg.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.ValueFinder;
import io.docberg.table.merge.Sequence;
import io.docberg.table.rules.DeleteMarker;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two steps of {@code --delete-when}. */
final class DeleteSteps {
  private DeleteSteps() {}

  static Step readMarker(DeleteMarker marker) {
    ValueFinder field = new ValueFinder(marker.field());
    boolean singular = marker.field().isSingular();
    List<String> spellings =
        List.of(marker.value(), new String(JsonText.quote(marker.value()), UTF_8));
    return state -> {
      Document document = state.requireKey();
      int[] values =
          singular
              ? new int[] {field.find(document.bytes(), document.length())}
              : field.findAll(document.bytes(), document.length());
      for (int at : values) {
        state.markedDeleted |= at != JsonText.ABSENT && spellings.contains(document.jsonAt(at));
      }
      return true;
    };
  }

  /** A tombstone has no document, so it keeps the value that ranks it. */
  static Step leaveTombstone(@Nullable JsonPath orderBy) {
    Optional<ValueFinder> rank = Optional.ofNullable(orderBy).map(ValueFinder::new);
    return state -> {
      if (state.markedDeleted) {
        Document document = state.requireKey();
        state.sequence =
            Sequence.ofTombstone(
                rank.map(field -> field.find(document.bytes(), document.length()))
                    .filter(at -> at != JsonText.ABSENT)
                    .map(document::jsonAt));
        state.document = null;
      }
      return true;
    };
  }
}
