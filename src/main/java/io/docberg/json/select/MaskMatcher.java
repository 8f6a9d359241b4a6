package io.docberg.json.select;

import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.MaskNames;
import io.docberg.json.path.PathSegment;
import io.docberg.json.path.Selector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds what several masks of plain names and wildcards select, in one walk that enters only what a
 * mask leads into. {@link PathEvaluator} defines the result. Not for two threads.
 */
final class MaskMatcher {
  /** Takes a value that a mask selects. */
  interface Matches {
    void add(int mask, int start);
  }

  /** How many segments of a mask lie behind. */
  private record Progress(int mask, int segment) {}

  /** A folded key that leads on. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record KeyEdge(byte[] key, MatchState target) {}

  /**
   * All that the masks may still select at a place in documents. It is linked when first entered.
   */
  private static final class MatchState {
    final Set<Progress> open = new HashSet<>();
    int[] complete = {};
    boolean isLinked;
    KeyEdge[] branches = {};

    /** By the first byte of a key, whether it may be a branch's. */
    final boolean[] mayBranch = new boolean[256];

    MatchState otherMembers = this;
    MatchState elements = this;
  }

  private final Map<Integer, List<PathSegment>> masks;
  private final Matches matches;
  private final Map<Set<Progress>, MatchState> states = new HashMap<>();
  private final MatchState nowhere;
  private final MatchState root;

  /** Takes masks that it {@link #supports}, by their numbers. */
  MaskMatcher(Map<Integer, List<PathSegment>> masks, Matches matches) {
    this.masks = masks;
    this.matches = matches;
    this.nowhere = state(Set.of());
    this.root =
        state(
            masks.keySet().stream().map(mask -> new Progress(mask, 0)).collect(Collectors.toSet()));
  }

  /** Steps after a descendant segment could make very many states, so it must be the last. */
  static boolean supports(JsonPath mask) {
    List<PathSegment> segments = mask.segments();
    return segments.stream().limit(segments.size() - 1L).noneMatch(PathSegment::isDescendant)
        && segments.stream()
            .map(segment -> new PathSegment(false, segment.selectors()))
            .allMatch(step -> step.isWildcard() || step.name().isPresent());
  }

  void find(Document document) {
    byte[] json = document.bytes();
    if (document.knownKeys() == 0) {
      value(json, 0, document.length(), root);
      return;
    }
    link(root);
    for (int key = 0; key < document.knownKeys(); key++) {
      int at = document.keyStart(key);
      if (root.mayBranch[json[at + 1] & 0xff] || root.otherMembers != nowhere) {
        int colon = JsonText.stringEnd(json, at);
        MatchState member = member(json, at, colon, root);
        if (member != nowhere) {
          value(json, colon + 1, document.length(), member);
        }
      }
    }
  }

  /** Gives the index after the value. */
  private int value(byte[] json, int start, int length, MatchState state) {
    for (int mask : state.complete) {
      matches.add(mask, start);
    }
    boolean isObject = json[start] == '{';
    if ((!isObject && json[start] != '[') || state.open.isEmpty()) {
      return JsonText.valueEnd(json, start, length);
    }
    link(state);
    int at = start + 1;
    while (json[at] != '}' && json[at] != ']') {
      if (isObject) {
        int colon = JsonText.stringEnd(json, at);
        at = value(json, colon + 1, length, member(json, at, colon, state));
      } else {
        at = value(json, at, length, state.elements);
      }
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  /** Where a key leads, which stands with its quotes between two indexes. */
  private static MatchState member(byte[] json, int from, int to, MatchState state) {
    if (!state.mayBranch[json[from + 1] & 0xff]) {
      return state.otherMembers;
    }
    for (int at = from; at < to; at++) {
      if (json[at] < 0 || json[at] == '\\') {
        byte[] folded = JsonText.quote(MaskNames.fold(JsonText.unquote(json, from, to)));
        for (KeyEdge branch : state.branches) {
          if (Arrays.equals(branch.key, folded)) {
            return branch.target;
          }
        }
        return state.otherMembers;
      }
    }
    for (KeyEdge branch : state.branches) {
      if (branch.key.length == to - from && foldsTo(json, from, branch.key)) {
        return branch.target;
      }
    }
    return state.otherMembers;
  }

  private static boolean foldsTo(byte[] ascii, int from, byte[] key) {
    for (int index = 1; index < key.length; index++) {
      if (upperCase(ascii[from + index]) != key[index]) {
        return false;
      }
    }
    return true;
  }

  private static int upperCase(int ascii) {
    return ascii >= 'a' && ascii <= 'z' ? ascii - 'a' + 'A' : ascii;
  }

  private void link(MatchState state) {
    if (!state.isLinked) {
      addBranches(state);
      state.isLinked = true;
    }
  }

  private void addBranches(MatchState state) {
    Set<Progress> anyMember = new HashSet<>();
    Set<Progress> anyElement = new HashSet<>();
    Map<String, Set<Progress>> byKey = new HashMap<>();
    for (Progress progress : state.open) {
      List<PathSegment> mask = segments(progress);
      if (mask.get(progress.segment).isDescendant()) {
        anyMember.add(progress);
        anyElement.add(progress);
      }
      if (mask.get(progress.segment).selectors().get(0) instanceof Selector.Name name) {
        anyElement.add(progress);
        int next = progress.segment;
        for (String key : MaskNames.keys(name.name(), mask, progress.segment)) {
          byKey
              .computeIfAbsent(key, unseen -> new HashSet<>())
              .add(new Progress(progress.mask, ++next));
        }
      } else {
        anyMember.add(new Progress(progress.mask, progress.segment + 1));
        anyElement.add(new Progress(progress.mask, progress.segment + 1));
      }
    }
    state.otherMembers = state(anyMember);
    state.elements = state(anyElement);
    byKey.values().forEach(named -> named.addAll(anyMember));
    state.branches =
        byKey.entrySet().stream()
            .map(named -> new KeyEdge(JsonText.quote(named.getKey()), state(named.getValue())))
            .toArray(KeyEdge[]::new);
    for (int first = 0; first < state.mayBranch.length; first++) {
      // Some letters outside ASCII fold to letters in it.
      state.mayBranch[first] = first > Byte.MAX_VALUE;
      for (KeyEdge branch : state.branches) {
        state.mayBranch[first] |= branch.key[1] == upperCase(first);
      }
    }
  }

  private MatchState state(Set<Progress> all) {
    return states.computeIfAbsent(
        all,
        unseen -> {
          MatchState state = new MatchState();
          all.stream().filter(one -> one.segment < segments(one).size()).forEach(state.open::add);
          state.complete =
              all.stream()
                  .filter(one -> !state.open.contains(one))
                  .mapToInt(Progress::mask)
                  .toArray();
          return state;
        });
  }

  private List<PathSegment> segments(Progress progress) {
    return Objects.requireNonNull(masks.get(progress.mask));
  }
}
