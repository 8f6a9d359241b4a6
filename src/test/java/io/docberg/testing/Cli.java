package io.docberg.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.cli.Program;
import io.docberg.spark.Session;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** One run of the real command line, in this process and on the shared session. */
public record Cli(int status, String out, String err) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** Runs a command line; each word may be a path, a number or the like. */
  public static Cli run(Object... words) {
    return runIn(SharedSpark.session(), words);
  }

  public static Cli runIn(SparkSession spark, Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        new Program(out, err, false, request -> Session.borrow(spark))
            .run(Arrays.stream(words).map(String::valueOf).toArray(String[]::new));
    // Spark 3.5 says this at each first load, as SparkVersionsIT checks.
    String noView = "(?m)^Warning: The view .* was not made: Spark 3.5 has no VARIANT.*\\n";
    return new Cli(status, out.toString(), err.toString().replaceAll(noView, ""));
  }

  /** Runs a command line with {@code --output json}. */
  public static Cli runJson(Object... words) {
    return run(Stream.concat(Arrays.stream(words), Stream.of("--output", "json")).toArray());
  }

  /** This run, once it is known to have succeeded. */
  public Cli succeeded() {
    return exited(0);
  }

  /** This run, once it is known to have ended with the status. */
  public Cli exited(int expected) {
    assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Standard output's JSON lines. */
  public List<JsonNode> lines() {
    try (MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(out)) {
      return lines.readAll();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Standard output's only JSON line. */
  public JsonNode line() {
    assertThat(lines()).as("results, with standard error:%n%s", err).hasSize(1);
    return lines().get(0);
  }
}
