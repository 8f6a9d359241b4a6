package io.docberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the packages to the direction that docs/architecture.md draws. */
class ImportDirectionTest {
  private static final Path SOURCES = Path.of("src/main/java/io/docberg");
  private static final Pattern OURS =
      Pattern.compile("\\bio\\.docberg\\.([a-z]+)\\.[\\w.]*(?![\\w.]*\")");
  private static final Map<String, Set<String>> MAY_USE =
      Map.of(
          "error",
          Set.of(),
          "text",
          Set.of(),
          "json",
          Set.of("error", "text"),
          "task",
          Set.of("error"),
          "source",
          Set.of("error", "json", "task"),
          "table",
          Set.of("error", "text", "json", "task"),
          "layout",
          Set.of("error", "table", "job"),
          "job",
          Set.of("layout", "error", "text", "json", "task", "source", "table"),
          "cli",
          Set.of("error", "job"),
          "sql",
          Set.of("error", "job"));

  @Test
  void importsPointOneWay() throws IOException {
    List<String> wrong = new ArrayList<>();
    for (Path file : sourcesOf("")) {
      String user = SOURCES.relativize(file).getName(0).toString();
      assertThat(MAY_USE).containsKey(user);
      OURS.matcher(Files.readString(file))
          .results()
          .filter(used -> !used.group(1).equals(user) && !MAY_USE.get(user).contains(used.group(1)))
          .forEach(used -> wrong.add(SOURCES.relativize(file) + " uses " + used.group()));
    }
    assertThat(wrong).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "text"})
  void theCoreNeedsNoEngine(String core) throws IOException {
    for (Path file : sourcesOf(core)) {
      assertThat(file)
          .content()
          .doesNotContain("org.apache.spark", "org.apache.hadoop", "org.apache.iceberg");
    }
  }

  private static List<Path> sourcesOf(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES.resolve(folder))) {
      List<Path> sources = files.filter(Files::isRegularFile).toList();
      assertThat(sources).isNotEmpty();
      return sources;
    }
  }
}
