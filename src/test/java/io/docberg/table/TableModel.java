package io.docberg.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a document table should hold, in plain collections. It knows nothing of Iceberg but ids. */
final class TableModel {
  /** A source file's content: a document for each id, and perhaps a bad line. */
  record Content(String name, int version, List<Integer> ids, boolean torn) {
    String doc(int id) {
      return "{\"id\":%d,\"from\":\"%s\",\"version\":%d}".formatted(id, name, version);
    }

    String badLine() {
      return "torn " + name + " " + version;
    }
  }

  record Row(int id, String doc) {}

  /** The rows of a snapshot, and the versions of the files that they came from. */
  record State(List<Row> rows, Map<String, Integer> files) {
    static final State EMPTY = new State(List.of(), Map.of());

    State after(Action action, List<Content> taken) {
      List<Row> next = new ArrayList<>(action == Action.OVERWRITE ? List.of() : rows);
      Map<String, Integer> known = new HashMap<>(action == Action.OVERWRITE ? Map.of() : files);
      for (Content file : taken) {
        known.put(file.name(), file.version());
        for (int id : file.ids()) {
          next.removeIf(row -> action == Action.MERGE && row.id() == id);
          next.add(new Row(id, file.doc(id)));
        }
      }
      return new State(next, known);
    }
  }

  final Map<String, State> branches = new HashMap<>();
  final Map<Long, State> snapshots = new HashMap<>();

  /** A branch that is missing starts from main. */
  State state(String branch) {
    return branches.getOrDefault(branch, branches.getOrDefault("main", State.EMPTY));
  }

  void commit(String branch, long snapshotId, State state) {
    branches.put(branch, state);
    snapshots.put(snapshotId, state);
  }
}
