package io.docberg.json.select;

import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.MaskNames;
import io.docberg.json.path.Selector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Looks among documents for the path that a mask which matched nothing may have meant. It gives no
 * value, and puts a wildcard for a key that may be data. Not for two threads.
 */
public final class NearestPath {
  /** After so many values, it looks at no more. */
  private static final int MOST_VISITS = 200_000;

  private static final int DEEPEST = 32;
  private static final int LONGEST_KEY = 100;
  private static final int MOST_TYPOS = 3;
  private static final int SHORTEST_PART = 3;

  /** An object with more members than this is taken for a map. */
  private static final int MOST_FIELDS = 200;

  /** A typo in the last name counts for more than a step too many or too few. */
  private static final int TYPO = 4;

  private static final Selector ANY = new Selector.Wildcard(false);
  private static final Pattern FIELD_NAME =
      Pattern.compile("[$@_]?[\\p{L}_][\\p{L}\\p{M}_-]{0,39}\\d?");

  /** A path that exists, as an option takes it. The nearest is the least. */
  public record Candidate(String path, int distance)
      implements Serializable, Comparable<Candidate> {
    @Override
    public int compareTo(Candidate other) {
      return Comparator.comparingInt(Candidate::distance)
          .thenComparing(Candidate::path)
          .compare(this, other);
    }
  }

  private final List<String> names;

  /** The way to the value in hand, as it may be shown. */
  private final List<Selector> steps = new ArrayList<>();

  /** The keys on that way. */
  private final List<String> keys = new ArrayList<>();

  private int visits;
  private List<Selector> best = List.of();
  private int bestDistance = Integer.MAX_VALUE;

  public NearestPath(JsonPath mask) {
    this.names =
        mask.segments().stream()
            .flatMap(segment -> segment.selectors().stream())
            .filter(Selector.Name.class::isInstance)
            .map(name -> MaskNames.fold(((Selector.Name) name).name()))
            .toList();
  }

  public void add(Document document) {
    if (!names.isEmpty()) {
      visit(new JsonValue(document.bytes(), 0, document.length()));
    }
  }

  public Optional<Candidate> best() {
    return best.isEmpty()
        ? Optional.empty()
        : Optional.of(new Candidate(JsonPath.of(best).toString(), bestDistance));
  }

  private void visit(JsonValue parent) {
    if (steps.size() == DEEPEST || visits >= MOST_VISITS) {
      return;
    }
    List<JsonValue> children = parent.children(MOST_FIELDS + 1);
    visits += children.size();
    boolean isMap = parent.isObject() && isMap(children);
    for (JsonValue child : children) {
      if (parent.isObject()) {
        visitMember(child, isMap);
      } else {
        steps.add(ANY);
        visit(child);
        steps.remove(steps.size() - 1);
      }
    }
  }

  private void visitMember(JsonValue value, boolean isInMap) {
    String key = value.key();
    boolean isShown =
        (!isInMap && FIELD_NAME.matcher(key).matches())
            || names.stream().anyMatch(name -> isMisspelt(name, key));
    steps.add(isShown ? new Selector.Name(key) : ANY);
    int typos = isShown ? typos(names.get(names.size() - 1), key) : -1;
    if (typos >= 0) {
      consider(TYPO * typos + parentsApart());
    }
    keys.add(key);
    visit(value);
    keys.remove(keys.size() - 1);
    steps.remove(steps.size() - 1);
  }

  /** A map has many members, or members that are objects with the same keys. */
  private static boolean isMap(List<JsonValue> members) {
    return members.size() > MOST_FIELDS
        || (members.size() > 1
            && members.stream().allMatch(JsonValue::isObject)
            && members.stream()
                    .map(
                        member ->
                            member.children(MOST_FIELDS).stream()
                                .map(JsonValue::key)
                                .collect(Collectors.toSet()))
                    .distinct()
                    .count()
                < members.size());
  }

  /** A key that only holds the name, or has other digits, may be data. */
  private static boolean isMisspelt(String name, String key) {
    return Math.abs(key.length() - name.length()) <= 1
        && StringUtils.getDigits(key).equals(StringUtils.getDigits(name))
        && typos(name, key) >= 0;
  }

  private void consider(int distance) {
    int last = steps.size() - 1;
    if (distance < bestDistance) {
      best = new ArrayList<>(steps);
      bestDistance = distance;
    } else if (distance == bestDistance
        && best.size() == steps.size()
        && best.get(last).equals(steps.get(last))) {
      // Keys that vary above the same field are those of a map.
      IntStream.range(0, last)
          .filter(step -> !best.get(step).equals(steps.get(step)))
          .forEach(step -> best.set(step, ANY));
    }
  }

  /** Two for each name before the last that only one path has, and one for a misspelt one. */
  private int parentsApart() {
    List<String> unmatched = new ArrayList<>(names.subList(0, names.size() - 1));
    int distance = 0;
    for (String key : keys) {
      Optional<String> near = unmatched.stream().filter(name -> typos(name, key) >= 0).findFirst();
      near.ifPresent(unmatched::remove);
      distance += near.map(name -> Math.min(typos(name, key), 1)).orElse(2);
    }
    return distance + 2 * unmatched.size();
  }

  /** How far a key is from a folded name, or -1 if it is not near. */
  private static int typos(String name, String key) {
    if (key.length() > LONGEST_KEY) {
      return -1;
    }
    String folded = MaskNames.fold(key);
    int most = Math.min((name.length() + 1) / 3, MOST_TYPOS);
    int typos = new LevenshteinDistance(most).apply(name, folded);
    boolean isPart =
        Math.min(name.length(), folded.length()) >= SHORTEST_PART
            && (folded.contains(name) || name.contains(folded));
    boolean isShuffle =
        typos < 0
            && name.length() == folded.length()
            && Arrays.equals(name.chars().sorted().toArray(), folded.chars().sorted().toArray());
    return typos >= 0 ? typos : isShuffle || isPart ? most + 1 : -1;
  }
}
