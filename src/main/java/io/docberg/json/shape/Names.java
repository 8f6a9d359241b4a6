package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns paths into distinct names. A name depends on which paths there are, never on the order in
 * which they were met: among paths that want one name, the one that is spelled just so keeps it,
 * and each other adds a hash of itself.
 */
public record Names(Pattern unwanted, int maxLength) {
  /** For columns, which may have letters of any script. */
  static final Names COLUMNS = new Names(Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}_]"), 240);

  /** For tables, whose names become folders and go to catalogs that take only ASCII. */
  static final Names TABLES = new Names(Pattern.compile("[^a-z0-9_]"), 160);

  private static final int HASH_LENGTH = 6;

  /**
   * A wish for a name.
   *
   * @param words the keys and kind to be joined
   * @param identity what tells this wish from all others
   */
  record Wish(List<String> words, String identity) {}

  /** The names of the columns for some paths of keys, in their order. */
  public static List<String> ofColumns(List<List<String>> paths, Set<String> reserved) {
    List<Wish> wishes = paths.stream().map(keys -> new Wish(keys, keys.toString())).toList();
    return wishes.stream()
        .map(COLUMNS.grant(wishes.stream().distinct().toList(), reserved)::get)
        .toList();
  }

  Map<Wish, String> grant(List<Wish> wishes, Set<String> reserved) {
    Map<String, List<Wish>> rivals = wishes.stream().collect(Collectors.groupingBy(this::plain));
    Set<String> taken = new HashSet<>(reserved);
    taken.addAll(rivals.keySet());
    List<Wish> ranked = new ArrayList<>(wishes);
    ranked.sort(
        Comparator.comparing((Wish wish) -> wish.words.size()).thenComparing(Wish::identity));
    Set<String> granted = new HashSet<>(reserved);
    Map<Wish, String> names = new HashMap<>();
    for (Wish wish : ranked) {
      String plain = plain(wish);
      boolean deserves =
          rivals.getOrDefault(plain, List.of()).size() == 1
              || plain.equals(String.join("__", wish.words));
      boolean keeps = deserves && plain.length() <= maxLength && granted.add(plain);
      names.put(wish, keeps ? plain : hashed(plain, wish.identity, taken));
    }
    return names;
  }

  private String plain(Wish wish) {
    return wish.words.stream()
        .map(word -> unwanted.matcher(word.toLowerCase(Locale.ROOT)).replaceAll("_"))
        .map(word -> word.isEmpty() ? "_" : word)
        .collect(Collectors.joining("__"));
  }

  private String hashed(String plain, String identity, Set<String> taken) {
    String stem =
        plain.length() <= maxLength
            ? plain
            : unwanted.matcher(plain.substring(0, maxLength)).replaceAll("_");
    for (String seed = identity; ; seed += "+") {
      String hash = UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString();
      String name = stem + "_" + hash.substring(0, HASH_LENGTH);
      if (taken.add(name)) {
        return name;
      }
    }
  }
}
