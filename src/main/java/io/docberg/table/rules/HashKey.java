package io.docberg.table.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import javax.crypto.Mac;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The key under which fields are hashed. It shows in no text. */
public final class HashKey implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String VARIABLE = "DOCBERG_HASH_SECRET";
  private static final String SETTING = "spark.docberg.hash.secret";

  /** Where a user gives it. */
  public static final String PLACES = "$" + VARIABLE + " or " + SETTING;

  private final String secret;

  public HashKey(String secret) {
    this.secret = secret;
  }

  /** The one that the user has given, which may be none. */
  public static HashKey of(SparkSession spark) {
    return new HashKey(spark.conf().get(SETTING, System.getenv().getOrDefault(VARIABLE, "")));
  }

  /** For one thread; null if no key was given. */
  public @Nullable Mac open() {
    return secret.isEmpty()
        ? null
        : HmacUtils.getInitializedMac(HmacAlgorithms.HMAC_SHA_256, secret.getBytes(UTF_8));
  }

  /** What a text is stored as. There must be a key. */
  public String hash(String text) {
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret).hmacHex(text);
  }

  /** Tells one key from another, and no more of it than any hashed value does. Empty for none. */
  public String check() {
    return secret.isEmpty() ? "" : hash("docberg's check value").substring(0, 16);
  }
}
