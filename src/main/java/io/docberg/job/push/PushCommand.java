package io.docberg.job.push;

import io.docberg.ingest.RejectLimit;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.Option;
import io.docberg.job.command.ReadOptions;
import io.docberg.job.command.StorageOptions;
import io.docberg.job.command.Values;
import io.docberg.job.ingest.FileSelection;
import io.docberg.output.remote.Backoff;
import io.docberg.source.FileFormat;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The {@code push} command. */
public final class PushCommand {
  /** Leaves room below the 5 GiB that S3 takes in one PUT. */
  private static final long LARGEST_CHUNK = 4L << 30;

  public static final Option<String> TABLE =
      Option.text("table", "T", "The table, as the warehouse names it. Created if it is missing.");
  public static final Option<URI> API =
      Option.of("api", "URL", "The warehouse's API, up to /v1.", PushCommand::api);
  public static final Option<String> JDBC_URL =
      Option.text("jdbc-url", "URL", "The warehouse's JDBC URL.");
  public static final Option<String> TOKEN_COMMAND =
      Option.text("token-command", "CMD", "A shell command that prints a token for both.");
  public static final Option<String> JDBC_USER =
      Option.text("jdbc-user", "U", "The JDBC user. The token is the password.");
  public static final Option<Path> JDBC_DRIVER =
      Option.of("jdbc-driver", "JAR", "The JDBC driver's jar, or a folder of jars.", Path::of);
  public static final Option<String> STAGE =
      Option.text("stage", "NAME", "The stage that takes the chunks.").orElse("docberg");
  public static final Option<Long> CHUNK_SIZE =
      Option.of(
              "chunk-size",
              "SIZE",
              "The bytes of documents, before compression, in one upload.",
              PushCommand::chunkSize)
          .orElse("256MB");
  public static final Option<Boolean> REGISTER =
      Option.flag("register", "Use REGISTER FILES INTO instead of COPY INTO.");
  public static final Option<String> VIEW =
      Option.text(
          "view", "V", "A view with doc as VARIANT. A table x_raw gets the view x by default.");
  public static final Option<FileSelection> FILES =
      Option.choice("files", FileSelection.class, "Whether to skip files that were pushed before.")
          .orElse("new");
  public static final Option<FileFormat> FILE_FORMAT =
      Option.choice(
          "file-format",
          List.of(FileFormat.JSON, FileFormat.BSON),
          "The format of the sources. By default their extensions tell, else it is JSON.");
  public static final Option<Path> STATE_DIR =
      Option.of(
          "state-dir",
          "DIR",
          "Where the journal and rejects go. By default ~/.local/state/docberg/push.",
          Path::of);

  public static final Command COMMAND =
      new Command(
          "push",
          "Send documents to a warehouse that takes only staged uploads.",
          Optional.of(ReadOptions.SOURCES),
          Option.all(
              List.of(TABLE, API, JDBC_URL, TOKEN_COMMAND, JDBC_USER, JDBC_DRIVER, STAGE),
              List.of(CHUNK_SIZE, REGISTER, VIEW, FILES, STATE_DIR, FILE_FORMAT),
              List.of(ReadOptions.ID_FIELDS, ReadOptions.MAX_REJECTS),
              ReadOptions.ALL,
              StorageOptions.ALL),
          List.of(
              "push users.json.gz --table json.users_raw --api \"$API\" --jdbc-url \"$JDBC_URL\""
                  + " --jdbc-driver driver.jar --token-command ./print-token"),
          (context, arguments, results) ->
              results.accept(Push.run(context, PushRequest.from(arguments))));

  private PushCommand() {}

  static PushRequest request(Arguments arguments, Backoff backoff) {
    String table = arguments.get(TABLE);
    return new PushRequest(
        new PushRequest.Input(
            arguments.operands(),
            StorageOptions.from(arguments),
            arguments.find(FILE_FORMAT),
            ReadOptions.from(arguments),
            arguments.find(ReadOptions.ID_FIELDS).orElse(List.of()),
            arguments.find(ReadOptions.MAX_REJECTS).orElse(RejectLimit.USUAL),
            arguments.get(FILES)),
        new PushRequest.Warehouse(
            arguments.get(API),
            arguments.get(STAGE),
            arguments.get(JDBC_URL),
            arguments.find(JDBC_USER),
            arguments.find(JDBC_DRIVER),
            arguments.get(TOKEN_COMMAND)),
        table,
        arguments.find(VIEW).or(() -> usualView(table)),
        arguments.get(CHUNK_SIZE),
        arguments.get(REGISTER),
        arguments.find(STATE_DIR).orElseGet(PushCommand::usualStateFolder).toAbsolutePath(),
        backoff);
  }

  private static Optional<String> usualView(String table) {
    return table.matches("(?i).*\\w_raw")
        ? Optional.of(table.substring(0, table.lastIndexOf('_')))
        : Optional.empty();
  }

  private static Path usualStateFolder() {
    // Java's user.home comes from the password file, which a container's user may not be in.
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return Optional.ofNullable(System.getenv("XDG_STATE_HOME"))
        .filter(folder -> !folder.isBlank())
        .map(Path::of)
        .orElseGet(() -> Path.of(home, ".local", "state"))
        .resolve("docberg/push");
  }

  private static URI api(String text) {
    String expected = "an http or https URL, with no user and no query";
    try {
      URI api = new URI(text);
      if (api.getHost() == null || !text.matches("https?://[^@?#]+")) {
        throw new IllegalArgumentException(expected);
      }
      return api;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(expected, e);
    }
  }

  private static long chunkSize(String text) {
    return Values.size(text, LARGEST_CHUNK, "4GiB, since a chunk goes up in one request");
  }
}
