package io.docberg.table.io;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/** What one snapshot adds to a table and takes from it. */
public record Change(
    List<DataFile> added,
    List<DataFile> removed,
    List<DeleteFile> addedDeletes,
    List<DeleteFile> removedDeletes)
    implements Serializable {
  public static final Change NONE = adding(List.of());

  public static Change adding(List<DataFile> files) {
    return new Change(files, List.of(), List.of(), List.of());
  }

  public static Change sum(List<Change> changes) {
    return new Change(
        changes.stream().flatMap(change -> change.added.stream()).toList(),
        changes.stream().flatMap(change -> change.removed.stream()).toList(),
        changes.stream().flatMap(change -> change.addedDeletes.stream()).toList(),
        changes.stream().flatMap(change -> change.removedDeletes.stream()).toList());
  }

  public boolean onlyAdds() {
    return removed.isEmpty() && addedDeletes.isEmpty();
  }

  /** The locations of the files that the table gains. */
  public List<String> newFiles() {
    return Stream.<ContentFile<?>>concat(added.stream(), addedDeletes.stream())
        .map(ContentFile::location)
        .toList();
  }
}
