package io.docberg.json.shape;

import static io.docberg.json.shape.ShapePaths.ELEMENTS;
import static io.docberg.json.shape.ShapePaths.ENTRIES;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.JsonText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Which kinds of value have been seen at one path, and below it. It has the paths and the maps of a
 * {@link Shape} but looks into no value, which makes it cheap enough to gather during a load.
 */
public final class PathKinds implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_PATHS = 100_000;

  /** Each kind has the bit of its place here. */
  private static final List<String> KINDS =
      List.of("null", "boolean", "number", "string", "object", "array");

  private static final int NULL = 1;
  private static final int BOOLEAN = 1 << 1;
  private static final int NUMBER = 1 << 2;
  private static final int STRING = 1 << 3;
  private static final int OBJECT = 1 << 4;
  private static final int ARRAY = 1 << 5;

  /** A path, written as in a profile, with a kind of value that is new there. */
  public record Drift(String path, String type) {}

  /**
   * One path of the stored form, in which each precedes those below it.
   *
   * @param step a quoted key, {@code [*]} or {@code .*}; empty for the root
   */
  private record StoredPath(int depth, String step, List<String> kinds) {}

  private int kinds;
  private final KeyMap<PathKinds> fields = new KeyMap<>();
  private @Nullable PathKinds elements;
  private @Nullable PathKinds entries;

  /** Gathers the paths of normalized documents. Not for two threads. */
  public static final class Gatherer {
    private final PathKinds root = new PathKinds();
    private int newPaths;

    public void add(byte[] json, int length) {
      value(json, 0, length, root, 0);
    }

    public PathKinds paths() {
      return root;
    }

    private int value(byte[] json, int at, int length, PathKinds path, int depth) {
      byte first = json[at];
      if (first == '"') {
        path.kinds |= STRING;
        return JsonText.stringEnd(json, at);
      } else if (first == '{' || first == '[') {
        path.kinds |= first == '{' ? OBJECT : ARRAY;
        if (depth < ShapeScanner.MAX_DEPTH && json[at + 1] != '}' && json[at + 1] != ']') {
          return first == '{'
              ? object(json, at, length, path, depth + 1)
              : array(json, at, length, path.element(), depth + 1);
        }
      } else {
        path.kinds |= first <= '9' ? NUMBER : first == 'n' ? NULL : BOOLEAN;
      }
      return JsonText.valueEnd(json, at, length);
    }

    private int object(byte[] json, int start, int length, PathKinds path, int depth) {
      KeyMap.Slot<PathKinds> field = null;
      int at = start;
      do {
        field = path.fields.find(field, json, at + 1);
        int colon = field == null ? JsonText.stringEnd(json, at + 1) : at + 1 + field.key.length();
        PathKinds member =
            field == null ? newMember(path, new Key(json, at + 1, colon)) : field.value;
        at = value(json, colon + 1, length, member, depth);
      } while (json[at] == ',');
      return at + 1;
    }

    private PathKinds newMember(PathKinds path, Key key) {
      PathKinds member = path.member(key);
      // Paths also vanish, when an object turns out to be a map, so they are counted afresh.
      if (path.entries == null && ++newPaths % MOST_PATHS == 0) {
        root.stored();
      }
      return member;
    }

    private int array(byte[] json, int start, int length, PathKinds element, int depth) {
      int at = start;
      do {
        at = value(json, at + 1, length, element, depth);
      } while (json[at] == ',');
      return at + 1;
    }
  }

  public static PathKinds union(List<PathKinds> parts) {
    PathKinds all = new PathKinds();
    parts.forEach(all::add);
    return all;
  }

  /** What these paths have beyond some that they include. Before the first document, nothing. */
  public List<Drift> beyond(PathKinds earlier) {
    List<Drift> news = new ArrayList<>();
    if (earlier.kinds != 0) {
      compare("$", union(List.of(earlier)), news);
    }
    return news;
  }

  /** A null is news only where there has never been anything else. */
  private void compare(String path, PathKinds earlier, List<Drift> news) {
    int fresh = kinds & ~earlier.kinds;
    namesOf(kinds == NULL ? fresh : fresh & ~NULL).forEach(kind -> news.add(new Drift(path, kind)));
    fields
        .sorted()
        .forEach((key, field) -> field.compare(path + key.step(), earlier.member(key), news));
    if (entries != null) {
      entries.compare(path + ENTRIES, earlier.asMap(), news);
    }
    if (elements != null) {
      elements.compare(path + ELEMENTS, earlier.element(), news);
    }
  }

  /** The stored form, as JSON. */
  public String toText() {
    return Uncheck.apply(new ObjectMapper()::writeValueAsString, stored());
  }

  public static PathKinds parse(String text) {
    PathKinds root = new PathKinds();
    PathKinds[] open = new PathKinds[ShapeScanner.MAX_DEPTH + 1];
    for (StoredPath path :
        Uncheck.get(() -> new ObjectMapper().readValue(text, StoredPath[].class))) {
      byte[] key = path.step().getBytes(UTF_8);
      PathKinds here =
          switch (path.step()) {
            case "" -> root;
            case ELEMENTS -> open[path.depth() - 1].element();
            case ENTRIES -> open[path.depth() - 1].asMap();
            default -> open[path.depth() - 1].member(new Key(key, 0, key.length));
          };
      path.kinds().forEach(kind -> here.kinds |= 1 << KINDS.indexOf(kind));
      open[path.depth()] = here;
    }
    return root;
  }

  /** Refuses too many paths. */
  private List<StoredPath> stored() {
    List<StoredPath> paths = new ArrayList<>();
    store(0, "", paths);
    return paths;
  }

  private void store(int depth, String step, List<StoredPath> paths) {
    if (paths.size() == MOST_PATHS) {
      throw DocbergException.data(
          "Cannot look for drift: the documents have over %,d distinct paths. Use %s.",
          MOST_PATHS, Message.option("on-drift", "ignore"));
    }
    paths.add(new StoredPath(depth, step, namesOf(kinds)));
    fields.slots().forEach(field -> field.value.store(depth + 1, field.key.toString(), paths));
    if (entries != null) {
      entries.store(depth + 1, ENTRIES, paths);
    }
    if (elements != null) {
      elements.store(depth + 1, ELEMENTS, paths);
    }
  }

  private static List<String> namesOf(int bits) {
    return KINDS.stream().filter(kind -> (bits >> KINDS.indexOf(kind) & 1) != 0).toList();
  }

  private void add(PathKinds other) {
    kinds |= other.kinds;
    if (other.elements != null) {
      element().add(other.elements);
    }
    if (other.entries != null) {
      asMap().add(other.entries);
    }
    other.fields.slots().forEach(field -> member(field.key).add(field.value));
  }

  private PathKinds member(Key key) {
    boolean isMap = entries != null || (fields.size() >= Shape.MAX_FIELDS && !fields.has(key));
    return isMap ? asMap() : fields.obtain(key, PathKinds::new);
  }

  private PathKinds element() {
    if (elements == null) {
      elements = new PathKinds();
    }
    return elements;
  }

  private PathKinds asMap() {
    if (entries == null) {
      entries = union(fields.values().toList());
      fields.removeIf(field -> true);
    }
    return entries;
  }
}
