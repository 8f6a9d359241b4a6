package io.docberg.source;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.source.Listing.Match;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Divides a whole export into datasets and names them. */
public final class Datasets {
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]");
  private static final String TABLE_SUFFIX = "_raw";

  /** The file or sub-folder through which a file belongs to its dataset. */
  private record DatasetSource(String uri, boolean isFolder, FileName name) {
    /** Whether the two are numbered files of one series, such as a.000.json and a.001.json. */
    boolean continues(DatasetSource other) {
      return !isFolder
          && !other.isFolder
          && FileTree.parent(uri).equals(FileTree.parent(other.uri))
          && name.stem().equals(other.name.stem())
          && name.format() == other.name.format();
    }
  }

  /** A dataset being gathered; its origins are kept by their numbering. */
  private record Draft(
      DatasetSource first, Map<String, DatasetSource> origins, Set<SourceFile> files) {
    Draft(DatasetSource first) {
      this(first, new HashMap<>(), new TreeSet<>(NaturalOrder.FILES));
    }
  }

  private final Map<String, Draft> drafts = new TreeMap<>(NaturalOrder::compare);

  private Datasets() {}

  /** The datasets of the sources, by name. Two that would share a name are refused. */
  public static List<Dataset> find(Storage storage, List<String> sources) {
    Datasets datasets = new Datasets();
    for (String source : sources) {
      for (Match match : Listing.matches(storage, source)) {
        match.files().forEach(file -> datasets.add(originOf(match.root(), file), file));
      }
    }
    return datasets.finish();
  }

  private static DatasetSource originOf(FileTree.Entry root, SourceFile file) {
    if (file.isStandardInput()) {
      throw DocbergException.usage(
          "Cannot load standard input with %s: it has no name. Use %s.",
          option("namespace"), option("table"));
    }
    if (!root.isFolder()) {
      return new DatasetSource(file.uri(), false, FileName.parse(file.name()));
    }
    String folder = FileTree.child(root.file().uri(), "");
    String below = file.uri().substring(folder.length());
    FileName name = FileName.parse(below);
    if (name.format() == FileFormat.BSON) {
      // Each file of a dump is a collection, so logs.2024 and logs.2025 stay apart.
      return new DatasetSource(
          file.uri(),
          false,
          new FileName(name.stem() + name.numbering(), "", name.format(), name.compressed()));
    }
    int slash = below.indexOf('/');
    String child = slash < 0 ? below : below.substring(0, slash);
    return new DatasetSource(folder + child, slash >= 0, FileName.parse(child));
  }

  private void add(DatasetSource origin, SourceFile file) {
    String name =
        PUNCTUATION.matcher(origin.name().stem().toLowerCase(Locale.ROOT)).replaceAll("_");
    Draft draft = drafts.computeIfAbsent(name, unused -> new Draft(origin));
    DatasetSource sameNumber =
        draft.origins().computeIfAbsent(origin.name().numbering(), unused -> origin);
    if (!sameNumber.equals(origin)) {
      throw collision(sameNumber, origin, name);
    }
    if (!origin.equals(draft.first()) && !origin.continues(draft.first())) {
      throw collision(draft.first(), origin, name);
    }
    draft.files().add(file);
  }

  private List<Dataset> finish() {
    List<Dataset> datasets = new ArrayList<>();
    drafts.forEach(
        (name, draft) -> {
          // The table of x and the view of x_raw would both be x_raw.
          Draft rival = drafts.get(name + TABLE_SUFFIX);
          if (rival != null) {
            throw collision(draft.first(), rival.first(), name + TABLE_SUFFIX);
          }
          datasets.add(new Dataset(name, List.copyOf(draft.files())));
        });
    return datasets;
  }

  private static DocbergException collision(DatasetSource one, DatasetSource other, String name) {
    return DocbergException.usage(
        "Cannot load both %s and %s: each would take the name %s. Rename one, or load it with %s.",
        LocalTree.withoutScheme(one.uri()),
        LocalTree.withoutScheme(other.uri()),
        name,
        option("table"));
  }
}
