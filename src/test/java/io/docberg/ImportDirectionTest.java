package io.docberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds each package to what its {@code package-info.java} says that it may use, and those lists to
 * the layers of docs/architecture.md. A name stands for its subpackages too. Within one top-level
 * package any import will do that closes no cycle, and every package may use {@code error}.
 */
class ImportDirectionTest {
  private static final Path SOURCES = Path.of("src/main/java/io/docberg");

  /** From the top. Packages of one layer do not use each other. */
  private static final List<Set<String>> LAYERS =
      List.of(
          Set.of("cli"),
          Set.of("sql", "http"),
          Set.of("job"),
          Set.of("ingest"),
          Set.of("layout"),
          Set.of("scan", "output"),
          Set.of("records"),
          Set.of("source"),
          Set.of("table"),
          Set.of("spark"),
          Set.of("json"),
          Set.of("text"),
          Set.of("error"));

  /** A class of ours, unless it is named in a string, as in a Spark setting. */
  private static final Pattern OURS =
      Pattern.compile("(?<!\")\\bio\\.docberg\\.([a-z0-9.]+)\\.[A-Z]");

  private static final Pattern MAY_USE = Pattern.compile("May[\\s*]+use:[\\s*]+([^.]+)\\.");
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^ *(?:[a-z-]+ )*(?:class|record|enum|interface) ([A-Z]\\w*)");

  @Test
  void eachPackageUsesOnlyWhatItDeclaresAndThatLiesBelowIt() throws IOException {
    for (Map.Entry<String, Set<String>> uses : imports().entrySet()) {
      String user = uses.getKey();
      List<String> allowed = mayUse(user);
      List<String> below =
          LAYERS.stream()
              .dropWhile(layer -> !layer.contains(top(user)))
              .skip(1)
              .flatMap(Set::stream)
              .toList();

      assertThat(LAYERS).as("a layer for %s", user).anyMatch(layer -> layer.contains(top(user)));
      assertThat(allowed).as("what %s may use", user).isSubsetOf(below);
      assertThat(uses.getValue())
          .filteredOn(used -> !used.equals("error"))
          .as("what %s uses beyond %s", user, allowed)
          .allMatch(used -> top(used).equals(top(user)) || allowed.contains(top(used)));
    }
  }

  @Test
  void noImportsFormACycle() throws IOException {
    Map<String, Set<String>> left = imports();
    while (left.values().removeIf(Set::isEmpty)) {
      left.values().forEach(used -> used.retainAll(left.keySet()));
    }

    assertThat(left).as("packages in a cycle, or above one").isEmpty();
  }

  @Test
  void noTwoClassesShareAName() throws IOException {
    List<String> names = new ArrayList<>();
    for (Path file : sourcesOf("")) {
      DECLARATION.matcher(Files.readString(file)).results().forEach(one -> names.add(one.group(1)));
    }

    assertThat(names).isNotEmpty().doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "text", "error"})
  void theCoreNeedsNoEngine(String core) throws IOException {
    for (Path file : sourcesOf(core)) {
      assertThat(file)
          .content()
          .doesNotContain("org.apache.spark", "org.apache.hadoop", "org.apache.iceberg");
    }
  }

  private static Map<String, Set<String>> imports() throws IOException {
    Map<String, Set<String>> imports = new TreeMap<>();
    for (Path file : sourcesOf("")) {
      String user = SOURCES.relativize(file.getParent()).toString().replace('/', '.');
      Set<String> used = imports.computeIfAbsent(user, first -> new TreeSet<>());
      OURS.matcher(Files.readString(file)).results().forEach(one -> used.add(one.group(1)));
      used.remove(user);
    }
    return imports;
  }

  private static List<String> mayUse(String name) throws IOException {
    Path info = SOURCES.resolve(name.replace('.', '/')).resolve("package-info.java");
    assertThat(info).content().containsPattern(MAY_USE);
    String list = MAY_USE.matcher(Files.readString(info)).results().toList().get(0).group(1);
    return list.equals("nothing") ? List.of() : List.of(list.split("[,\\s*]+"));
  }

  private static String top(String name) {
    return name.replaceFirst("\\..*", "");
  }

  private static List<Path> sourcesOf(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES.resolve(folder))) {
      List<Path> sources = files.filter(Files::isRegularFile).toList();
      assertThat(sources).isNotEmpty();
      return sources;
    }
  }
}
