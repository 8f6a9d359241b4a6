package io.docberg.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.command.Command;
import io.docberg.spark.SessionRequest;
import io.docberg.testing.Cli;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
  @TempDir Path folder;

  @Test
  void answersHelpWithoutASession() {
    for (Command command : Program.commands()) {
      assertThat(withoutSession(command.name(), "--help"))
          .contains("Examples:", "--warehouse")
          .doesNotContain("secret-key");
    }
    assertThat(withoutSession("--help")).contains("load", "Exit status");
    assertThat(withoutSession("--version")).startsWith("docberg ");
    assertThat(withoutSession("completion")).contains("complete -F", "--id-columns", "overwrite");
  }

  @Test
  void everyExampleParses() {
    Pattern word = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");
    for (Command command : Program.commands()) {
      for (String example : command.examples()) {
        assertThat(
                parse(
                        word.matcher(example)
                            .results()
                            .map(match -> match.group())
                            .toArray(String[]::new))
                    .command())
            .as(example)
            .isEqualTo(command);
      }
    }
  }

  @Test
  void explainsWrongUsage() {
    assertThat(Cli.run().exited(2).err()).startsWith("Usage: ");
    assertThat(Cli.run("laod").exited(2).err()).contains("unknown command 'laod'");
    assertThat(Cli.run("load", "x", "--tabel", "t").exited(2).err()).contains("--table");
    assertThat(Cli.run("load", "--table", "a.b").exited(2).err()).contains("SOURCE");
    assertThat(Cli.run("--verbose", "sql", "SELECT 1").exited(2).err()).contains("go after");
    assertThat(Cli.run("sql", "SELECT 1", "--output", "xml").exited(2).err()).contains("text|json");
    assertThat(Cli.run("sql", "SELECT 1", "--conf", "x").exited(2).err()).contains("KEY=VALUE");
  }

  @Test
  void refusesAKeyWithoutRepeatingIt() {
    for (Cli run :
        List.of(
            Cli.run("load", "x", "--s3-secret-key", "canary"),
            Cli.run("load", "x", "--s3-secret-key=canary"))) {
      assertThat(run.exited(2).err()).contains("AWS_SECRET_ACCESS_KEY").doesNotContain("canary");
    }
  }

  @Test
  void takesWordsAsTheyAre() throws IOException {
    String[] operands = {
      "@" + Files.writeString(folder.resolve("f"), "--help"), "${user.home}", "-"
    };

    assertThat(
            parse("load", operands[0], "--dry-run", operands[1], operands[2])
                .arguments()
                .operands())
        .containsExactly(operands);
  }

  @Test
  void letsConfWinOverThePropertiesFile() throws IOException {
    Path file =
        Files.writeString(folder.resolve("p"), "\uFEFFspark.a one \r\nspark.b=é\r\nspark.c=x");

    SessionRequest request =
        CommonOptions.sessionRequest(
            parse("sql", "--conf", "spark.c=1=2,3", "--properties-file", file.toString()));

    assertThat(request.settings())
        .isEqualTo(Map.of("spark.a", "one", "spark.b", "é", "spark.c", "1=2,3"));
  }

  @Test
  void writesTheReceiptAlsoWhenALaterStepFails() {
    Path receipt = folder.resolve("new/receipt.json");

    Cli.run("sql", "SELECT 'é' a; SELECT absent", "--receipt", receipt).exited(2);

    assertThat(receipt).hasContent("{\"a\":\"é\"}\n");
    assertThat(receipt.getParent().toFile().list()).hasSize(1);
  }

  @Test
  void runsNothingWhenTheReceiptCannotBeWritten() {
    Cli run = Cli.run("sql", "SELECT 1", "--receipt", folder).exited(1);

    assertThat(run.err()).startsWith("Cannot write the receipt").hasLineCount(1);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void namesTheHeapSettingWhenMemoryRunsOut() {
    Cli run = Cli.run("sql", "SELECT length(repeat('ab', int(id) + 1073741823)) FROM range(1)");

    assertThat(run.exited(1).err()).contains("DOCBERG_MEMORY").hasLineCount(1);
  }

  private static Invocation parse(String... words) {
    return new Syntax(Program.commands()).parse(words, help -> {}).orElseThrow();
  }

  private static String withoutSession(String... words) {
    StringWriter out = new StringWriter();
    Program program =
        new Program(
            out,
            out,
            false,
            request -> {
              throw new AssertionError("a session was asked for");
            });
    assertThat(program.run(words)).as(out.toString()).isZero();
    return out.toString();
  }
}
