package io.docberg.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Drops fields from normalized documents, and replaces others by a keyed hash. A dotted path runs
 * through arrays, and a dot in it may also be part of a key. Not for two threads.
 */
public final class FieldMasker {
  private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

  private final Place root = new Place();
  private final Place elsewhere = new Place();
  private final Set<Place> dropped = new HashSet<>();
  private final Set<Place> hashed = new HashSet<>();
  private final @Nullable Mac hmac;
  private final JsonText text = new JsonText();
  private final Document masked = new Document();
  private byte[] json = new byte[0];
  private int length;
  private int copied;

  /** Takes the keyed hash, which is needed only if some field is hashed. */
  public FieldMasker(List<String> drop, List<String> hash, @Nullable Mac hmac) {
    drop.forEach(path -> mark(root, path, dropped));
    hash.forEach(path -> mark(root, path, hashed));
    this.hmac = hmac;
  }

  /** The masked document, which holds until the next call. */
  public Document mask(Document document) {
    json = document.bytes();
    length = document.length();
    copied = 0;
    masked.text.clear();
    if (document.isOrdinary() && document.keys > 0) {
      object(0, root, document);
    } else {
      value(0, root);
    }
    copyUpTo(length);
    masked.underscoreIdAt =
        document.isOrdinary() ? locate(document.underscoreIdAt, "_id") : Document.UNKNOWN;
    masked.idAt = document.isOrdinary() ? locate(document.idAt, "id") : Document.UNKNOWN;
    return masked;
  }

  private int locate(int before, String key) {
    return before == JsonText.ABSENT
        ? before
        : JsonText.member(masked.bytes(), 0, masked.length(), JsonText.quote(key));
  }

  private static void mark(Place from, String path, Set<Place> ends) {
    ends.add(from.add(List.of(PathFinder.spelled(new PathStep.Member(path)))));
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      mark(
          from.add(List.of(PathFinder.spelled(new PathStep.Member(path.substring(0, dot))))),
          path.substring(dot + 1),
          ends);
    }
  }

  private int value(int start, Place place) {
    if (json[start] == '[') {
      int at = start + 1;
      while (json[at] != ']') {
        at = value(at, place);
        at += json[at] == ',' ? 1 : 0;
      }
      return at + 1;
    } else if (json[start] != 'n' && hashed.contains(place)) {
      return hash(start);
    }
    return json[start] == '{' ? object(start, place, null) : JsonText.valueEnd(json, start, length);
  }

  /** Takes the document if this is its top-level object, whose members then need no walk. */
  private int object(int start, Place place, @Nullable Document noted) {
    boolean keptOne = false;
    int at = start + 1;
    for (int key = 0; json[at] != '}'; key++) {
      int value = JsonText.stringEnd(json, at) + 1;
      Place member = place.member(json, at + 1, value - 2, elsewhere);
      boolean drops = member != elsewhere && dropped.contains(member);
      int end;
      if (member != elsewhere && !drops) {
        end = value(value, member);
      } else if (noted != null) {
        end = (key + 1 < noted.keys ? noted.keyStarts[key + 1] : length) - 1;
      } else {
        end = JsonText.valueEnd(json, value, length);
      }
      int next = json[end] == ',' ? end + 1 : end;
      if (drops) {
        // With the comma before it, or else the one after it.
        copyUpTo(keptOne ? at - 1 : at);
        copied = keptOne ? end : next;
      }
      keptOne |= !drops;
      at = next;
    }
    return at + 1;
  }

  private int hash(int start) {
    text.reset(json, start, length);
    if (json[start] == '"') {
      text.readString();
    } else {
      text.readJson();
    }
    Mac mac = Objects.requireNonNull(hmac);
    mac.update(text.text(), text.from(), text.to() - text.from());
    copyUpTo(start);
    masked.text.append('"');
    for (byte part : mac.doFinal()) {
      masked.text.append(HEX[(part >> 4) & 0xf]);
      masked.text.append(HEX[part & 0xf]);
    }
    masked.text.append('"');
    copied = JsonText.valueEnd(json, start, length);
    return copied;
  }

  private void copyUpTo(int end) {
    masked.text.append(json, copied, end);
    copied = end;
  }
}
