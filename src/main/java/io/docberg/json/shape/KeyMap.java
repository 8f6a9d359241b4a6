package io.docberg.json.shape;

import io.docberg.json.JsonText;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something for each key of the objects at one path. It remembers which key followed which, so
 * finding the next one in a document mostly costs one comparison.
 */
final class KeyMap<V> implements Serializable {
  private static final long serialVersionUID = 1L;

  static final class Slot<V> implements Serializable {
    private static final long serialVersionUID = 1L;

    final Key key;
    final V value;
    private transient @Nullable Slot<V> next;

    private Slot(Key key, V value) {
      this.key = key;
      this.value = value;
    }
  }

  private final Map<Key, Slot<V>> slots = new HashMap<>();
  private transient @Nullable Slot<V> first;

  /** The slot of the key that starts at an offset, given that of the key before it. */
  @Nullable Slot<V> find(@Nullable Slot<V> previous, byte[] json, int at) {
    Slot<V> expected = previous == null ? first : previous.next;
    return expected != null && expected.key.isAt(json, at) ? expected : lookUp(previous, json, at);
  }

  private @Nullable Slot<V> lookUp(@Nullable Slot<V> previous, byte[] json, int at) {
    Slot<V> found =
        slots.isEmpty() ? null : slots.get(new Key(json, at, JsonText.stringEnd(json, at)));
    if (previous == null) {
      first = found;
    } else {
      previous.next = found;
    }
    return found;
  }

  boolean has(Key key) {
    return slots.containsKey(key);
  }

  /** A key's value, made if it is new. */
  V obtain(Key key, Supplier<V> maker) {
    return slots.computeIfAbsent(key.copy(), own -> new Slot<>(own, maker.get())).value;
  }

  void removeIf(Predicate<V> goes) {
    slots.values().removeIf(slot -> goes.test(slot.value));
    slots.values().forEach(slot -> slot.next = null);
    first = null;
  }

  Collection<Slot<V>> slots() {
    return slots.values();
  }

  /** In the order of their keys, which does not depend on the order of the documents. */
  SortedMap<Key, V> sorted() {
    SortedMap<Key, V> sorted = new TreeMap<>();
    slots.forEach((key, slot) -> sorted.put(key, slot.value));
    return sorted;
  }

  Stream<V> values() {
    return slots.values().stream().map(slot -> slot.value);
  }

  int size() {
    return slots.size();
  }
}
