package io.docberg.http;

import static io.docberg.error.Message.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.docberg.error.DocbergException;
import io.docberg.job.query.TextFile;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;

/** The server's bearer token, kept as a digest so that a comparison's time tells nothing of it. */
final class AccessToken {
  private static final String VARIABLE = "DOCBERG_TOKEN";

  private final byte[] digest;

  AccessToken(String token) {
    this.digest = digest(token);
  }

  /** The file's token, else the environment's. */
  static AccessToken from(Optional<String> file, Map<String, String> environment) {
    String token = file.map(TextFile::read).orElse(environment.getOrDefault(VARIABLE, "")).strip();
    if (token.isEmpty() && file.isEmpty()) {
      throw DocbergException.usage(
          "Cannot serve without a token. Give %s, or set %s.",
          option(ServeCommand.TOKEN_FILE.name()), VARIABLE);
    }
    if (!token.matches("\\p{Graph}+")) {
      throw DocbergException.usage(
          "Cannot use the token in %s: expected one word of ASCII letters, digits and signs, as `openssl rand -hex 32` prints.",
          file.orElse(VARIABLE));
    }
    return new AccessToken(token);
  }

  /** Whether the value of an {@code Authorization} header holds this token. */
  boolean matches(String authorization) {
    String[] words = authorization.strip().split(" +", 2);
    return words.length == 2
        && words[0].equalsIgnoreCase("Bearer")
        && MessageDigest.isEqual(digest, digest(words[1]));
  }

  private static byte[] digest(String text) {
    return Hashing.sha256().hashBytes(text.getBytes(UTF_8)).asBytes();
  }
}
