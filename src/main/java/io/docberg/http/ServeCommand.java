package io.docberg.http;

import com.google.common.collect.ImmutableMap;
import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Command;
import io.docberg.job.command.JobContext;
import io.docberg.job.command.Option;
import io.docberg.job.command.Result;
import io.docberg.job.command.StopSignal;
import io.docberg.job.command.Values;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** The {@code serve} command. */
public final class ServeCommand {
  private static final Option<String> HOST =
      Option.text("host", "ADDRESS", "The address to listen on. The server speaks no TLS.")
          .orElse("127.0.0.1");
  private static final Option<Integer> PORT =
      Option.of("port", "N", "The port to listen on; 0 takes a free one.", ServeCommand::port)
          .orElse("29080");
  static final Option<String> TOKEN_FILE =
      Option.text(
          "token-file",
          "FILE",
          "A local file with the token that clients must send: $DOCBERG_TOKEN, if not given.");

  public static final Command COMMAND =
      new Command(
          "serve",
          "Answer Spark SQL over HTTP, until it is stopped.",
          List.of(HOST, PORT, TOKEN_FILE),
          List.of("serve --token-file token.txt"),
          ServeCommand::run);

  private ServeCommand() {}

  private static void run(JobContext context, Arguments arguments, Consumer<Result> results) {
    AccessToken token = AccessToken.from(arguments.find(TOKEN_FILE), System.getenv());
    InetSocketAddress address = new InetSocketAddress(arguments.get(HOST), arguments.get(PORT));
    if (address.isUnresolved()) {
      throw DocbergException.usage("Cannot listen on %s: no such host.", arguments.get(HOST));
    }
    try (SqlServer server =
        new SqlServer(context.spark(), address, token, ServerLimits.USUAL, results)) {
      CountDownLatch stop = StopSignal.listen();
      if (!address.getAddress().isLoopbackAddress()) {
        context
            .reporter()
            .warn(
                "Other machines can reach this port, and the token and all rows travel unencrypted. Put a TLS proxy in front.");
      }
      results.accept(
          new Result.Line(ImmutableMap.of("url", server.url()), "Serving " + server.url()));
      stop.await();
    } catch (InterruptedException e) {
      throw DocbergException.cancelled(e);
    }
  }

  private static int port(String text) {
    if (!text.strip().matches("\\d{1,5}") || Values.count(text) > 65535) {
      throw new IllegalArgumentException("a port from 0 to 65535");
    }
    return Values.count(text);
  }
}
