package io.docberg.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.docberg.cli.Program;
import io.docberg.job.command.Command;
import io.docberg.job.command.Option;
import io.docberg.job.load.Loads;
import io.docberg.sql.SqlSurface;
import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What programs were written against may only grow. At a release, {@code -Dfreeze} adds what is new
 * to the lists; nothing takes a line out.
 */
class ReleasedInterfaceTest {
  private static final Path LISTS = Path.of("src/test/resources/release");

  private final Set<String> lines = new TreeSet<>();

  @Test
  void theJavaApiKeepsItsSignatures() throws IOException {
    lines.addAll(JavaApi.lines());
    assertKeeps("java-api.txt");
  }

  @Test
  void commandsKeepTheirOptionsReceiptsAndStatuses(@TempDir Path folder) throws IOException {
    for (Command command : Program.commands()) {
      Pattern.compile("(?m)^ +(?:-\\w, )?(--[\\w-]+)")
          .matcher(Cli.run(command.name(), "--help").succeeded().out())
          .results()
          .forEach(flag -> lines.add("flag " + command.name() + " " + flag.group(1)));
      command.options().forEach(option -> noteValues(command, option));
    }
    lines.addAll(SqlSurface.lines());
    noteReceipts(folder);
    noteStatuses(new Loads(folder));
    assertKeeps("commands.txt");
  }

  private void noteValues(Command command, Option<?> option) {
    String name = command.name() + " " + option.flagName() + " ";
    option.defaultText().ifPresent(text -> lines.add("default " + name + text));
    if (option.label().matches("[a-z|]+")) {
      List.of(option.label().split("\\|")).forEach(choice -> lines.add("choice " + name + choice));
    }
  }

  private void noteReceipts(Path folder) {
    Loads loads = new Loads(folder.resolve("in"));
    Path file = loads.file("a.json", "{'id':1,'tags':['a']}");
    String table = loads.table();
    String adopter = SharedSpark.newTable();
    Path parquet = folder.resolve("parquet");
    Path chunks = folder.resolve("chunks");
    SharedSpark.rows("CREATE TABLE " + adopter + " (id string, doc string) USING iceberg");
    SharedSpark.rows("INSERT INTO " + adopter + " VALUES ('1', '{}')");

    note("load", "load", file, "--table", table);
    note("load --namespace", "load", loads.folder(), "--namespace", SharedSpark.newNamespace());
    note("alter", "alter", "--table", table, "--columns=n::int");
    Path odd = loads.file("odd.json", "{'id':2,'n':'many'}");
    Path cut = loads.file("cut.json.gz", new byte[] {0x1f, (byte) 0x8b, 8});
    note("load", "load", odd, cut, "--table", table, "--on-drift=warn", "--damaged-files=skip");
    note("maintain", "maintain", "--table", table);
    note("history", "history", "--table", table, "--files");
    note("export", "export", "--table", adopter, "--to", parquet, "--file-format", "parquet");
    note("register", "register", parquet, "--table", adopter);
    note("split --table", "split", file, "--table", SharedSpark.newTable());
    note("split --to", "split", file, "--to", chunks);
    note("join", "join", chunks, "--to", folder.resolve("joined"));
    note("profile", "profile", "--table", table);
    note("flatten --into", "flatten", "--table", table, "--into", SharedSpark.newTable());
    note("flatten --print-sql", "flatten", "--table", table, "--print-sql", "spark");
    note(
        "push",
        "push",
        loads.file("empty.json"),
        "--table=t",
        "--api=http://127.0.0.1",
        "--jdbc-url=jdbc:sqlite:" + folder.resolve("db"),
        "--token-command=echo token",
        "--state-dir=" + folder.resolve("state"));
  }

  private void note(String receipt, Object... words) {
    Cli.runJson(words)
        .succeeded()
        .lines()
        .forEach(line -> noteFields("field " + receipt + ": ", line));
  }

  private void noteFields(String prefix, JsonNode object) {
    for (var field : object.properties()) {
      JsonNode value = field.getValue();
      lines.add(
          prefix + field.getKey() + " " + value.getNodeType().name().toLowerCase(Locale.ROOT));
      noteFields(prefix + field.getKey() + ".", value.isArray() ? value.path(0) : value);
    }
  }

  private void noteStatuses(Loads loads) {
    Path good = loads.file("good.json", "{'id':1}");
    lines.add("status done " + loads.run(good).status());
    lines.add("status of completion " + Cli.run("completion").status());
    lines.add(
        "status storage fails " + loads.run(good, "--receipt", good.resolve("receipt")).status());
    lines.add("status unknown option " + loads.run(good, "--no-such-option").status());
    lines.add("status no such table " + Cli.run("history", "--table", "no.such").status());
    lines.add("status bad data " + loads.run(loads.file("bad.json", "junk")).status());
    lines.add("status changed file " + loads.run(loads.file("good.json", "{'id':22}")).status());
  }

  private void assertKeeps(String name) throws IOException {
    Path list = LISTS.resolve(name);
    if (Boolean.getBoolean("freeze")) {
      assertThat(lines).containsAll(Files.readAllLines(list));
      Files.write(list, lines);
    }
    List<String> released = Files.readAllLines(list);
    assertThat(released)
        .isNotEmpty()
        .filteredOn(line -> !lines.contains(line))
        .as("gone from " + name)
        .isEmpty();
  }
}
