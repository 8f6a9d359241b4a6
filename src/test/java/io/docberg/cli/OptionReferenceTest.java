package io.docberg.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.command.Command;
import io.docberg.job.command.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the option reference to the commands' descriptions, and rewrites it on request. */
class OptionReferenceTest {
  private static final Path PAGE = Path.of("docs/options.md");
  private static final String REGENERATE = "mvn test -Dtest=OptionReferenceTest -Dregenerate";
  private static final String MARKER = "<!-- The rest is generated: " + REGENERATE + " -->\n";

  @Test
  void thePageSaysWhatTheCodeDoes() throws IOException {
    String page = Files.readString(PAGE);
    String expected = page.substring(0, page.indexOf(MARKER)) + MARKER + reference();
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(PAGE, expected);
    }

    assertThat(PAGE).as("To update it, run: " + REGENERATE).hasContent(expected);
  }

  private static String reference() {
    StringBuilder text = new StringBuilder("\n## Every command\n\n" + table(CommonOptions.ALL));
    for (Command command : Program.commands()) {
      text.append("\n## %s\n\n%s\n\n```sh\n".formatted(command.name(), command.summary()));
      command.examples().forEach(example -> text.append("docberg ").append(example).append('\n'));
      text.append("```\n\n");
      command
          .operand()
          .ifPresent(
              operand ->
                  text.append("`%s`: %s\n\n".formatted(operand.label(), prose(operand.help()))));
      text.append(table(command.options()));
    }
    return text.toString();
  }

  private static String table(List<Option<?>> options) {
    StringBuilder table =
        new StringBuilder("| Option | Default | Meaning |\n| --- | --- | --- |\n");
    for (Option<?> option : options) {
      if (!option.secret()) {
        String usage = (option.flagName() + " " + option.label()).strip();
        String byDefault =
            option.isFlag() ? "" : option.defaultText().map(text -> "`" + text + "`").orElse("");
        table.append(
            "| `%s` | %s | %s |\n".formatted(cell(usage), byDefault, cell(prose(option.help()))));
      }
    }
    return table.toString();
  }

  private static String prose(String help) {
    return help.replace("<", "&lt;").replace("*", "\\*").replace("$", "\\$");
  }

  private static String cell(String text) {
    return text.replace("|", "\\|");
  }
}
