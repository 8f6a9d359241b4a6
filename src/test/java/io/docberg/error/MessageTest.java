package io.docberg.error;

import static io.docberg.error.Message.option;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.Commands;
import io.docberg.job.command.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;

class MessageTest {
  @Test
  void onlyOptionsAreWordedHoweverDeepTheyLie() {
    Message remedy = Message.of("use %s or %s", option("files", "all"), option("dry-run", false));
    Message message =
        SerializationUtils.roundtrip(
            Message.join(
                "% ",
                List.of(
                    Message.of("100%"),
                    Message.of("%s %,d: %s", Path.of("--files%s"), 1000, remedy))));

    assertThat(message).hasToString("100%% --files%s 1,000: use --files all or --dry-run=false");
    assertThat(message.worded(Message.Mention::name))
        .isEqualTo("100%% --files%s 1,000: use files or dry-run");
  }

  @Test
  void everyOptionThatAMessageNamesIsDeclared() throws IOException {
    Pattern mention = Pattern.compile("\\boption\\(\\s*\"([^\"]+)\"");
    List<String> named = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String text = Files.readString(file);
        if (text.contains("Message.option")) {
          mention.matcher(text).results().forEach(found -> named.add(found.group(1)));
        }
      }
    }

    assertThat(named)
        .isNotEmpty()
        .isSubsetOf(
            Commands.all().stream()
                .flatMap(command -> command.options().stream())
                .map(Option::name)
                .toList());
  }
}
