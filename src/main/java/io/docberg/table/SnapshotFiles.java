package io.docberg.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** The files that some snapshots of a table have. Each manifest is read once. */
public record SnapshotFiles(Table table, Set<ManifestFile> manifests) {
  public static SnapshotFiles of(Table table, Iterable<Snapshot> snapshots) {
    Set<ManifestFile> manifests = new HashSet<>();
    snapshots.forEach(snapshot -> manifests.addAll(snapshot.allManifests(table.io())));
    return new SnapshotFiles(table, manifests);
  }

  /** Every file that a table needs, its earlier metadata files included. */
  public static Set<String> reachableFrom(TableVersion version) {
    Table table = version.table();
    SnapshotFiles all = of(table, table.snapshots());
    Set<String> files = all.locations();
    all.manifests().forEach(manifest -> files.add(manifest.path()));
    files.addAll(ReachableFileUtil.manifestListLocations(table));
    files.addAll(ReachableFileUtil.statisticsFilesLocations(table));
    files.addAll(ReachableFileUtil.metadataFileLocations(table, false));
    files.add(ReachableFileUtil.versionHintLocation(table));
    return files;
  }

  /** Those of the data files and delete files. */
  Set<String> locations() {
    Set<String> locations = new HashSet<>();
    readData(file -> locations.add(file.location()));
    deletes().forEach(file -> locations.add(file.location()));
    return locations;
  }

  /** By location, and without their column bounds. */
  public Map<String, DataFile> data() {
    Map<String, DataFile> files = new HashMap<>();
    readData(file -> files.putIfAbsent(file.location(), file.copyWithoutStats()));
    return files;
  }

  private void readData(Consumer<DataFile> taker) {
    read(
        ManifestContent.DATA,
        manifest -> ManifestFiles.read(manifest, table.io(), table.specs()),
        taker);
  }

  public List<DeleteFile> deletes() {
    List<DeleteFile> files = new ArrayList<>();
    read(
        ManifestContent.DELETES,
        manifest -> ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()),
        files::add);
    return files;
  }

  private <F extends ContentFile<F>> void read(
      ManifestContent content, Function<ManifestFile, ManifestReader<F>> open, Consumer<F> taker) {
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == content) {
        try (ManifestReader<F> files = open.apply(manifest)) {
          files.forEach(taker);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
