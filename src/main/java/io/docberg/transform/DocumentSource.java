package io.docberg.transform;

import io.docberg.json.frame.ReadSettings;
import io.docberg.json.frame.RejectSink;
import io.docberg.records.DocumentReader;
import io.docberg.records.TabularDocuments;
import io.docberg.records.changes.ChangeLog;
import io.docberg.records.csv.CsvDialect;
import io.docberg.source.ExportMarks;
import io.docberg.source.FileFormat;
import io.docberg.source.Storage;
import io.docberg.source.range.FileRange;
import io.docberg.source.range.OpenRange;
import io.docberg.spark.Tasks;
import io.docberg.table.merge.Sequence;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads files of any format, and takes each of their records through a {@link Transform}.
 *
 * @param keptForms for the ids that come in several forms, the one that is no reject
 */
public record DocumentSource(
    ReadSettings reading, CsvDialect csv, Transform transform, Map<String, Integer> keptForms)
    implements Serializable {
  public DocumentSource keeping(Map<String, Integer> forms) {
    return new DocumentSource(reading, csv, transform, Map.copyOf(forms));
  }

  /** Reads the member that a range is at. */
  @FunctionalInterface
  public interface MemberReader {
    void read(OpenRange range) throws IOException;
  }

  /** A reader for one task, whose last step is {@code row}. */
  public MemberReader open(Outcomes outcomes, Step row) {
    ChangeLog log = transform.log();
    ReadSettings settings =
        log == null ? reading : reading.withWrappers(log.wrappersOfEvents(reading.wrappers()));
    RedactedRejects redacted = new RedactedRejects(outcomes);
    RejectSink rejects = transform.hasMasks() ? redacted : outcomes;
    Step[] steps = transform.steps(outcomes, keptForms, rejects::warn, row).toArray(Step[]::new);
    RecordState state = new RecordState();
    TabularDocuments.Sink records =
        (record, givenId) -> {
          state.start(record, givenId);
          int next = 0;
          try {
            while (next < steps.length && steps[next].apply(state)) {
              next++;
            }
          } finally {
            state.first = false;
          }
        };
    // A hint may quote a key, and is of no use where the kind of record is known.
    DocumentReader reader =
        log == null && !transform.hasMasks()
            ? new DocumentReader(settings).withHints()
            : new DocumentReader(settings);
    MemberReader members =
        range -> {
          ExportMarks.requireDocuments(range.displayName(), transform.hashes());
          state.first = true;
          state.untyped = range.format() == FileFormat.CSV;
          state.file = log == null ? "" : Sequence.ofFile(range.origin());
          if (range.format().holdsDocuments()) {
            reader.read(range, document -> records.take(document, Optional.empty()), rejects);
          } else {
            new TabularDocuments(settings, csv, records).read(range, rejects);
          }
        };
    return transform.hasMasks() ? redacted.guard(members) : members;
  }

  /** Within a task, takes the records of some ranges to a last step, and counts nothing. */
  public void preview(List<FileRange> ranges, Storage storage, Step row) throws IOException {
    MemberReader reader = open(Outcomes.unheard(), row);
    try (storage) {
      for (FileRange range : ranges) {
        try (OpenRange open = new OpenRange(range, storage, bytes -> Tasks.stopIfCancelled())) {
          while (open.nextMember()) {
            reader.read(open);
          }
        }
      }
    }
  }
}
