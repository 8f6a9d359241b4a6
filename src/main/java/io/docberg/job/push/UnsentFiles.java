package io.docberg.job.push;

import io.docberg.error.DocbergException;
import io.docberg.job.ingest.FileSelection;
import io.docberg.json.frame.ReadSettings;
import io.docberg.output.remote.Checkpoint;
import io.docberg.output.remote.Checkpoint.FileMark;
import io.docberg.source.FileFormat;
import io.docberg.source.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a run has to do, given what the journal says that earlier runs did.
 *
 * @param start where the run starts from: the interrupted run's checkpoint, or a new run's
 */
record UnsentFiles(Checkpoint start, List<Item> items) {

  /** A file to send, after the records that its mark counts. */
  record Item(SourceFile file, FileMark mark) {}

  static UnsentFiles of(List<SourceFile> files, PushRequest.Input input, Checkpoint done) {
    Map<String, FileMark> marks = new HashMap<>(done.files());
    List<Item> items = new ArrayList<>();
    for (SourceFile file : files) {
      FileFormat format = formatOf(file, input);
      FileMark fresh =
          new FileMark(file.size() + " " + file.version(), reading(format, input), 0, false);
      FileMark mark = marks.getOrDefault(file.uri(), fresh);
      boolean changed = !mark.identity().equals(fresh.identity());
      boolean readOtherwise = !mark.whole() && !mark.reading().equals(fresh.reading());
      // An interrupted run is finished first, or rerunning --files all would never get further.
      if (input.selection() == FileSelection.ALL && (done.finished() || changed || readOtherwise)) {
        marks.remove(file.uri());
        items.add(new Item(file, fresh));
      } else if (changed) {
        throw DocbergException.data(
            "Cannot push %s: it has changed since %,d of its records were pushed. --files all sends all of it, beside those.",
            file.displayName(), mark.records());
      } else if (readOtherwise) {
        throw DocbergException.usage(
            "Cannot resume %s: the interrupted push read it with %s. Give the same options, or --files all to send all of it again.",
            file.displayName(), mark.reading());
      } else if (!mark.whole()) {
        items.add(new Item(file, mark));
      }
    }
    return new UnsentFiles(done.continuedWith(marks), items);
  }

  static FileFormat formatOf(SourceFile file, PushRequest.Input input) {
    FileFormat format = input.format().orElseGet(() -> FileFormat.of(file));
    if (!format.holdsDocuments()) {
      throw DocbergException.usage(
          "Cannot push %s: it is %s by its name, and push reads JSON and BSON. Leave it out, or correct the format with --file-format.",
          file.displayName(), format);
    }
    return format;
  }

  /** The options that decide which record has which number, and what its row is. */
  private static String reading(FileFormat format, PushRequest.Input input) {
    ReadSettings settings = input.settings();
    return "--file-format %s --framing %s --wrappers %s --max-document-size %s"
            .formatted(format, settings.framing(), settings.wrappers(), settings.maxDocumentSize())
            .toLowerCase(Locale.ROOT)
        + (input.idFields().isEmpty() ? "" : " --id-fields " + String.join(",", input.idFields()))
        + settings.recordsAt().map(" --records-at "::concat).orElse("")
        + settings.encoding().map(charset -> " --encoding " + charset).orElse("");
  }
}
