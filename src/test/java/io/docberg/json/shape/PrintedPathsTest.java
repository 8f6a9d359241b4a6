package io.docberg.json.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.json.InvalidRecord;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.Normalizer;
import io.docberg.json.normalize.Wrappers;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathLists;
import io.docberg.json.select.FieldMasker;
import io.docberg.json.select.ValueFinder;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The paths that drift shows are those of profiles and flat columns too, and any option takes them.
 */
class PrintedPathsTest {
  @Test
  void eachSelectsItsValue() throws InvalidRecord {
    String map =
        IntStream.rangeClosed(0, Shape.MAX_FIELDS)
            .mapToObj(key -> "\"k" + key + "\":{\"v\":true}")
            .collect(Collectors.joining(","));
    String json =
        """
        {"a key":[{"x.y":true,"it's, \\"[*]\\"=::":true,"":true}],"\\ud83d\\n\\u0001\\\\😀":true,"$":{"*":true},"map":{%s}}"""
            .formatted(map);
    Document document = new Normalizer(Wrappers.NONE).read(json.getBytes(UTF_8));
    List<String> printed =
        paths(json).beyond(paths("{}")).stream()
            .filter(drift -> drift.type().equals("boolean"))
            .map(PathKinds.Drift::path)
            .toList();

    assertThat(printed)
        .hasSize(6)
        .contains("$.map.*.v", "$[\"a key\"][*][\"x.y\"]")
        .allMatch(ShapePaths::isPath);
    List<JsonPath> paths =
        PathLists.split(String.join(",", printed)).stream().map(JsonPath::parse).toList();
    for (JsonPath path : paths) {
      assertThat(IntStream.of(new ValueFinder(path).findAll(document.bytes(), document.length())))
          .isNotEmpty()
          .allMatch(start -> document.bytes()[start] == 't');
    }
    assertThat(FieldMasker.of(paths, List.of(), null).mask(document).toString())
        .doesNotContain("true");
  }

  @Test
  void anotherCommentIsNoColumnsPath() {
    assertThat(List.of("The price", "$['a']", "$..a", "$.a[0]", "$.a["))
        .noneMatch(ShapePaths::isPath);
  }

  private static PathKinds paths(String json) throws InvalidRecord {
    Document document = new Normalizer(Wrappers.NONE).read(json.getBytes(UTF_8));
    PathKinds.Gatherer gatherer = new PathKinds.Gatherer();
    gatherer.add(document.bytes(), document.length());
    return gatherer.paths();
  }
}
