package io.docberg.json.normalize;

import io.docberg.json.normalize.Node.Elements;
import io.docberg.json.normalize.Node.Literal;
import io.docberg.json.normalize.Node.Members;
import io.docberg.json.normalize.Node.Text;
import io.docberg.text.TimeText;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules that turn MongoDB's Extended JSON into plain values. */
final class MongoWrappers {
  /** The keys that may make an object a wrapper. */
  static final Set<String> KEYS =
      Set.of(
          "$oid",
          "$symbol",
          "$code",
          "$date",
          "$numberInt",
          "$numberLong",
          "$numberDouble",
          "$numberDecimal",
          "$uuid",
          "$binary",
          "$timestamp",
          "$regularExpression",
          "$undefined");

  private static final Pattern OBJECT_ID = Pattern.compile("\\p{XDigit}{24}");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern INTEGER = Pattern.compile("-?(?:0|[1-9][0-9]{0,18})");
  private static final int UUID_BYTES = 16;

  private MongoWrappers() {}

  /** Unwraps at every depth, in place where it can. */
  static Node unwrap(Node node) {
    if (node instanceof Elements array) {
      array.elements().replaceAll(MongoWrappers::unwrap);
    } else if (node instanceof Members object) {
      Optional<Node> plain = plainValue(object.members());
      if (plain.isPresent()) {
        return plain.get();
      }
      for (Map.Entry<String, Node> member : object.members().entrySet()) {
        // What looks like a wrapper and is none stays as it was, inner wrapper and all.
        if (!KEYS.contains(member.getKey())) {
          member.setValue(unwrap(member.getValue()));
        }
      }
    }
    return node;
  }

  private static Optional<Node> plainValue(Map<String, Node> members) {
    if (members.size() == 2) {
      return binary(members.get("$binary"), members.get("$type"));
    }
    if (members.size() != 1) {
      return Optional.empty();
    }
    Map.Entry<String, Node> only = members.entrySet().iterator().next();
    Node value = only.getValue();
    return switch (only.getKey()) {
      case "$oid" -> text(value).filter(OBJECT_ID.asMatchPredicate()).map(Text::new);
      case "$uuid" -> text(value).filter(UUID_TEXT.asMatchPredicate()).map(Text::new);
      case "$symbol", "$code" -> text(value).map(Text::new);
      case "$date" -> instant(value).map(instant -> new Text(instant.toString()));
      case "$numberInt" -> text(value).filter(text -> fits(text, Integer.SIZE)).map(Literal::new);
      case "$numberLong" -> text(value).filter(text -> fits(text, Long.SIZE)).map(Literal::new);
      case "$numberDouble", "$numberDecimal" -> text(value).flatMap(MongoWrappers::fraction);
      case "$binary" ->
          withKeys(value, "base64", "subType")
              .flatMap(inner -> binary(inner.get("base64"), inner.get("subType")));
      case "$timestamp" -> withKeys(value, "t", "i").map(inner -> unwrap(value));
      case "$regularExpression" ->
          withKeys(value, "pattern", "options").map(inner -> unwrap(value));
      case "$undefined" -> value.equals(Node.TRUE) ? Optional.of(Node.NULL) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static Optional<Instant> instant(Node value) {
    if (value instanceof Text iso) {
      return TimeText.instant(iso.text());
    }
    Optional<String> millis =
        value instanceof Literal number
            ? Optional.of(number.text())
            : withKeys(value, "$numberLong").flatMap(inner -> text(inner.get("$numberLong")));
    return millis
        .filter(text -> fits(text, Long.SIZE))
        .map(text -> Instant.ofEpochMilli(Long.parseLong(text)));
  }

  private static Optional<Node> fraction(String text) {
    if (Literal.isNotFinite(text)) {
      return Optional.of(new Text(text));
    }
    return Literal.isNumber(text) ? Optional.of(new Literal(text)) : Optional.empty();
  }

  private static Optional<Node> binary(@Nullable Node data, @Nullable Node subtype) {
    if (!(data instanceof Text base64) || !(subtype instanceof Text type)) {
      return Optional.empty();
    }
    ByteBuffer bytes;
    try {
      bytes = ByteBuffer.wrap(Base64.getDecoder().decode(base64.text()));
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
    return switch (type.text()) {
      case "0", "00" -> Optional.of(base64);
      case "4", "04" ->
          bytes.remaining() == UUID_BYTES
              ? Optional.of(new Text(new UUID(bytes.getLong(), bytes.getLong()).toString()))
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static boolean fits(String text, int bits) {
    return INTEGER.matcher(text).matches() && new BigInteger(text).bitLength() < bits;
  }

  private static Optional<String> text(@Nullable Node node) {
    return node instanceof Text text ? Optional.of(text.text()) : Optional.empty();
  }

  private static Optional<Map<String, Node>> withKeys(Node node, String... keys) {
    return node instanceof Members object && object.members().keySet().equals(Set.of(keys))
        ? Optional.of(object.members())
        : Optional.empty();
  }
}
