package io.docberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;

/** Issues JWTs, of which only the latest is good, and gives a command that prints that one. */
public final class TokenIssuer {
  private final Path tokenFile;
  private final Path callsFile;
  private volatile String token = "";

  public TokenIssuer(Path folder) {
    tokenFile = folder.resolve("token");
    callsFile = folder.resolve("token-calls");
    rotate();
  }

  public void rotate() {
    issue(Instant.now().plusSeconds(900));
  }

  public void issue(Instant expiry) {
    String claims = "{\"exp\":" + expiry.getEpochSecond() + "}";
    token =
        "e30.%s.%s"
            .formatted(
                Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8)),
                UUID.randomUUID());
    try {
      Files.writeString(tokenFile, token + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String token() {
    return token;
  }

  public String command() {
    return "echo >> '%s'; cat '%s'".formatted(callsFile, tokenFile);
  }

  public long calls() {
    return callsFile.toFile().length();
  }
}
