package io.docberg.output.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.docberg.error.DocbergException;
import io.docberg.error.Secrets;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The user's token, from the user's command, which runs again shortly before the token expires. */
public final class BearerTokens {
  private static final Duration LIFETIME = Duration.ofMinutes(15);
  private static final Duration MARGIN = Duration.ofMinutes(2);
  private static final long COMMAND_MINUTES = 5;
  private static final int MAX_BYTES = 65_536;
  private static final Pattern BEARER_TOKEN = Pattern.compile("[\\w.~+/=-]+");
  private static final int MAX_QUOTED_CHARACTERS = 400;

  private final String command;
  private final InstantSource clock;
  private String token = "";
  private Instant renewAt = Instant.MIN;

  public BearerTokens(String command, InstantSource clock) {
    this.command = command;
    this.clock = clock;
  }

  String current() {
    if (!clock.instant().isBefore(renewAt)) {
      token = fetch();
      Instant latest = clock.instant().plus(LIFETIME);
      renewAt = expiry(token).filter(latest::isAfter).orElse(latest).minus(MARGIN);
    }
    return token;
  }

  /** Makes the next {@link #current} run the command. */
  void discard() {
    renewAt = Instant.MIN;
  }

  /** What a server said, fit for a message: one short line, without the token if it echoes it. */
  String quote(String answer) {
    String line =
        Secrets.NONE.with(List.of(token)).hide(answer).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return StringUtils.abbreviate(line, MAX_QUOTED_CHARACTERS);
  }

  private String fetch() {
    try {
      Process process =
          new ProcessBuilder("/bin/sh", "-c", command)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      try {
        return outputOf(process);
      } finally {
        kill(process);
      }
    } catch (IOException e) {
      throw DocbergException.explain("run --token-command", e);
    } catch (InterruptedException e) {
      throw DocbergException.cancelled(e);
    }
  }

  private static String outputOf(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    CompletableFuture.delayedExecutor(COMMAND_MINUTES, TimeUnit.MINUTES)
        .execute(() -> kill(process));
    byte[] output = process.getInputStream().readNBytes(MAX_BYTES);
    if (output.length < MAX_BYTES && process.waitFor() != 0) {
      throw DocbergException.other(
          null,
          "Cannot get a token: --token-command ended with status %d. It must succeed within %d minutes.",
          process.exitValue(),
          COMMAND_MINUTES);
    }
    String text = new String(output, UTF_8).strip();
    if (output.length == MAX_BYTES || !BEARER_TOKEN.matcher(text).matches()) {
      throw DocbergException.usage(
          "Cannot get a token: --token-command printed %s. It must print the token alone, with no quotes or JSON around it.",
          text.isEmpty() ? "nothing" : "something else");
    }
    return text;
  }

  private static void kill(Process process) {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  /** A JWT's {@code exp} claim. Only the server can verify it; here it is a hint when to renew. */
  private static Optional<Instant> expiry(String token) {
    String[] parts = token.split("\\.", -1);
    if (parts.length != 3) {
      return Optional.empty();
    }
    try {
      JsonNode claim =
          new ObjectMapper().readTree(Base64.getUrlDecoder().decode(parts[1])).path("exp");
      return claim.isNumber()
          ? Optional.of(Instant.ofEpochSecond(claim.asLong()))
          : Optional.empty();
    } catch (IOException | RuntimeException unreadable) {
      return Optional.empty();
    }
  }
}
