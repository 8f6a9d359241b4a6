package io.docberg.job.push;

import io.docberg.error.DocbergException;
import io.docberg.ingest.RejectLimit;
import io.docberg.job.command.Arguments;
import io.docberg.job.ingest.FileSelection;
import io.docberg.json.frame.ReadSettings;
import io.docberg.output.remote.Backoff;
import io.docberg.source.FileFormat;
import io.docberg.source.s3.S3Access;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What to push, and where.
 *
 * @param table the table's name as the warehouse knows it
 * @param chunkSize the most bytes of documents in a chunk of more than one
 * @param register whether the warehouse adopts the staged files rather than copying their rows
 * @param stateFolder where journals, rejects and the chunk in hand are kept
 */
public record PushRequest(
    Input input,
    Warehouse warehouse,
    String table,
    Optional<String> view,
    long chunkSize,
    boolean register,
    Path stateFolder,
    Backoff backoff) {

  /**
   * Warehouses quote names in different ways, so only names that need no quotes are safe in SQL.
   */
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*){0,2}");

  /**
   * The files and how to read them.
   *
   * @param format the format of every file, if not the one that its name tells
   * @param idFields paths, or none for {@code _id}, else {@code id}
   * @param selection whether files that an earlier push finished are sent again
   */
  public record Input(
      List<String> sources,
      S3Access access,
      Optional<FileFormat> format,
      ReadSettings settings,
      List<String> idFields,
      RejectLimit maxRejects,
      FileSelection selection) {}

  /** The warehouse's API and JDBC service, and the shell command that prints a token for both. */
  public record Warehouse(
      URI api,
      String stage,
      String jdbcUrl,
      Optional<String> jdbcUser,
      Optional<Path> jdbcDriver,
      String tokenCommand) {
    /** Leaves out the JDBC URL and the command, either of which may hold a secret. */
    @Override
    public String toString() {
      return api.toString();
    }
  }

  public PushRequest {
    requirePlain(table);
    view.ifPresent(PushRequest::requirePlain);
  }

  private static void requirePlain(String name) {
    if (!PLAIN_NAME.matcher(name).matches()) {
      throw DocbergException.usage(
          "Cannot push to '%s': expected a name such as json.users_raw, of letters, digits and underscores.",
          name);
    }
  }

  /** The request that the options of {@link PushCommand} spell, with the sources as operands. */
  public static PushRequest from(Arguments arguments) {
    return PushCommand.request(arguments, Backoff.DEFAULT);
  }
}
