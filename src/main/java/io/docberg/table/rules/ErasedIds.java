package io.docberg.table.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.docberg.error.DocbergException;
import java.io.Serializable;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The digests of the ids that were erased from a table, which no later load may bring back. They
 * are among its properties, so no rollback, overwrite, rename or expiry loses them.
 *
 * @param salt differs from table to table, so that one table's digests tell nothing of another's
 * @param digests in Base64, one after another
 */
public record ErasedIds(String salt, String digests) implements Serializable {
  public static final ErasedIds NONE = new ErasedIds("", "");

  /** Each of the table's metadata files holds them all, at 16 bytes each. */
  public static final int MOST = 100_000;

  private static final int DIGEST_BYTES = 12;
  private static final int DIGEST_LENGTH = 16;

  /** A Hive metastore keeps no longer value. */
  private static final int PROPERTY_LENGTH = 4000;

  private static final String VERSION = StoredKeys.ERASED + "version";
  private static final String SALT = StoredKeys.ERASED + "salt";

  public static ErasedIds in(Map<String, String> properties) {
    if (PropertyUtil.propertyAsInt(properties, VERSION, 1) > 1) {
      throw DocbergException.other(
          "Cannot use the table: a newer docberg has erased from it. Upgrade this one.", null);
    }
    StringBuilder digests = new StringBuilder();
    for (int part = 0; properties.containsKey(StoredKeys.ERASED + part); part++) {
      digests.append(properties.get(StoredKeys.ERASED + part));
    }
    return new ErasedIds(properties.getOrDefault(SALT, ""), digests.toString());
  }

  public int size() {
    return digests.length() / DIGEST_LENGTH;
  }

  /** These and some more, given as the table's {@code id} column has them. */
  public ErasedIds and(Collection<String> ids) {
    String used = salt.isEmpty() ? UUID.randomUUID().toString() : salt;
    MessageDigest sha256 = DigestUtils.getSha256Digest();
    Set<String> all = new TreeSet<>(each());
    ids.forEach(id -> all.add(digest(sha256, used, id.getBytes(UTF_8))));
    return new ErasedIds(used, String.join("", all));
  }

  /** Tells whether the UTF-8 of an id is among them, for one thread. */
  public Predicate<byte[]> open() {
    MessageDigest sha256 = DigestUtils.getSha256Digest();
    Set<String> all = Set.copyOf(each());
    return id -> all.contains(digest(sha256, salt, id));
  }

  /** Makes these the erased ids of a table that is about to be committed. */
  public void storeIn(Table pending) {
    Map<String, String> wanted = new HashMap<>();
    if (size() > 0) {
      wanted.putAll(Map.of(VERSION, "1", SALT, salt));
      List<String> parts = Splitter.fixedLength(PROPERTY_LENGTH).splitToList(digests);
      for (int part = 0; part < parts.size(); part++) {
        wanted.put(StoredKeys.ERASED + part, parts.get(part));
      }
    }
    UpdateProperties update = pending.updateProperties();
    pending.properties().keySet().stream()
        .filter(key -> key.startsWith(StoredKeys.ERASED) && !wanted.containsKey(key))
        .forEach(update::remove);
    wanted.forEach(update::set);
    update.commit();
  }

  private List<String> each() {
    return Splitter.fixedLength(DIGEST_LENGTH).omitEmptyStrings().splitToList(digests);
  }

  private static String digest(MessageDigest sha256, String salt, byte[] id) {
    sha256.update(salt.getBytes(UTF_8));
    return Base64.getEncoder().encodeToString(Arrays.copyOf(sha256.digest(id), DIGEST_BYTES));
  }
}
