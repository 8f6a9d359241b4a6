package io.docberg.job.options;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import io.docberg.testing.Manual;
import io.docberg.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsFileTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  private Path options(String yaml) {
    return loads.file("options.yaml", yaml.getBytes(UTF_8));
  }

  @Test
  void theManualsFileGivesEachDatasetItsOptions() {
    loads.file(
        "landing/customers.json",
        "{'id':1,'ssn':'x','cards':[{'number':4}],'updatedAt':2}",
        "{'id':1,'updatedAt':1}");
    loads.file(
        "landing/events/a.json", "{'id':1,'at':'2026-03-12T10:00:00Z','type':'t','ssn':'y'}");
    loads.file("landing/README.md", "# Exports");
    loads.file("landing/scratch/a.json", "{}");
    String namespace = SharedSpark.newNamespace();
    // As an editor on Windows saves it.
    Path file = options("\uFEFF" + Manual.block("production.md", "yaml").replace("\n", "\r\n"));

    Cli run = Cli.run("load", "--options-file", file, "--namespace", namespace).succeeded();

    assertThat(run.lines())
        .map(line -> line.get("action").asText())
        .containsExactly("merge", "append");
    assertThat(column("SELECT doc FROM " + namespace + ".customers_raw"))
        .containsExactly("{\"id\":1,\"cards\":[{}],\"updatedAt\":2}");
    assertThat(
            rows("SELECT type, _record_number, doc LIKE '%ssn%' FROM " + namespace + ".events_raw"))
        .containsExactly(List.of("t", "1", "true"));
  }

  @Test
  void theCommandLineWinsAndAnchorsShareOptions() {
    loads.file("in/a.json", "{'id':1,'x':1,'y':1}");
    loads.file("in/b.json", "{'id':1,'x':1,'y':1}");
    String namespace = SharedSpark.newNamespace();
    Path file =
        options(
            """
            sources: nowhere/
            table: other.one
            datasets:
              a: &masked {drop-fields: x, action: merge, allow-empty: yes}
              b: {<<: *masked, drop-fields: y}
              later:
            """);
    Cli run =
        Cli.runJson(
            "load",
            loads.folder().resolve("in"),
            "--options-file",
            file,
            "--namespace",
            namespace,
            "--action=overwrite");
    assertThat(run.succeeded().lines())
        .map(line -> line.get("action").asText())
        .containsOnly("overwrite");
    assertThat(run.err()).contains("options for later");
    assertThat(column("SELECT doc FROM " + namespace + ".a_raw"))
        .containsExactly("{\"id\":1,\"y\":1}");
    assertThat(column("SELECT doc FROM " + namespace + ".b_raw"))
        .containsExactly("{\"id\":1,\"x\":1}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "acton: merge | line 3: the key acton is unknown. Did you mean action?",
        "datasets:;  users:;    drop_fields: ssn | line 5: the key drop_fields is unknown. Did you mean drop-fields?",
        "action: upsert | line 3: Cannot use 'upsert' for --action",
        "action: | line 3: action needs a value",
        "namespace: twice | line 3: namespace is given twice",
        "include: *.json | line 3: it is not valid YAML",
        "datasets:;\tusers: {} | line 4: it is not valid YAML",
        "datasets: [users] | line 3: datasets must hold lines",
        "datasets: &all {<<: *all} | line 3",
        "datasets: {users: {watch: 1m}} | watch holds for all datasets or none",
        "datasets: {user: {drop-fields: ssn}} | Did you mean users?",
        "datasets: {users: {order-by: at}} | --order-by",
        "s3-secret-key: hunter2 | never taken from this file",
        "master: yarn | Give --master on the command line"
      })
  void aMistakeIsWrongUsageThatSaysWhere(String lines, String message) {
    loads.file("in/users.json", "{'id':1}");
    Path file = options("sources: in/\nnamespace: unused\n" + lines.replace(';', '\n'));
    assertThat(Cli.run("load", "--options-file", file).exited(2).err())
        .contains(message)
        .doesNotContain("hunter2");
  }

  @Test
  void sqlTakesTheFileButNoEndpointFromIt() {
    loads.file("in/a.json", "{'id':1}");
    loads.file("in/b.json", "{'id':2}");
    loads.file("in/c.json", "{'id':3}");
    String call = "PROC iceberg.system.import(options_file => '%s', exclude => ARRAY('b*', 'c*'))";
    rows(call.formatted(options("sources: [in]\ntable: " + loads.table())));
    assertThat(loads.ids()).containsExactly("1");
    assertThatThrownBy(() -> rows(call.formatted(options("s3-endpoint: http://127.0.0.1:1"))))
        .hasMessageContaining("must be given in the call itself");
  }
}
