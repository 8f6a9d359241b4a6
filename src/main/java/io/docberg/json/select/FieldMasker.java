package io.docberg.json.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.json.Bytes;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.normalize.DocumentEditor;
import io.docberg.json.path.JsonPath;
import io.docberg.json.path.PathSegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Drops values from normalized documents, and replaces others by a keyed hash. A mask's names match
 * keys in any letter case and run through arrays, and a dot between them may also be part of a key.
 * All masks see the document as it came. Not for two threads.
 */
public final class FieldMasker {
  private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

  private final List<JsonPath> masks;
  private final int dropped;
  private final @Nullable Mac hmac;
  private final MaskMatcher matcher;

  /** The masks that the matcher cannot take. */
  private final int[] evaluated;

  private final BitSet matched = new BitSet();
  private final JsonText text = new JsonText();
  private final DocumentEditor editor = new DocumentEditor();
  private byte[] json = {};
  private int length;

  /** Twice the start of each selected value, plus one for a hash, so that a drop sorts first. */
  private long[] edits = new long[16];

  private int editCount;

  /** Takes the test that chooses the masks for the fast way. */
  FieldMasker(
      List<JsonPath> drop, List<JsonPath> hash, @Nullable Mac hmac, Predicate<JsonPath> isPlain) {
    this.masks = Stream.concat(drop.stream(), hash.stream()).map(JsonPath::requireField).toList();
    this.dropped = drop.size();
    this.hmac = hmac;
    Map<Integer, List<PathSegment>> plain = new HashMap<>();
    IntStream.range(0, masks.size())
        .filter(mask -> isPlain.test(masks.get(mask)))
        .forEach(mask -> plain.put(mask, masks.get(mask).segments()));
    this.matcher = new MaskMatcher(plain, this::select);
    this.evaluated =
        IntStream.range(0, masks.size()).filter(mask -> !plain.containsKey(mask)).toArray();
  }

  /** Takes the keyed hash, which is needed only if some field is hashed. */
  public static FieldMasker of(List<JsonPath> drop, List<JsonPath> hash, @Nullable Mac hmac) {
    return new FieldMasker(drop, hash, hmac, MaskMatcher::supports);
  }

  /** The masked document, which holds until the next call. */
  public Document mask(Document document) {
    json = document.bytes();
    length = document.length();
    editCount = 0;
    matcher.find(document);
    for (int mask : evaluated) {
      new PathEvaluator(json, length, PathEvaluator.Matching.MASK)
          .distinct(masks.get(mask))
          .forEach(start -> select(mask, start));
    }
    Arrays.sort(edits, 0, editCount);
    return rewrite(document);
  }

  /** The masks that have selected a value so far, even a null, counted through both lists. */
  public BitSet matched() {
    return (BitSet) matched.clone();
  }

  private void select(int mask, int start) {
    matched.set(mask);
    if (mask < dropped) {
      addEdit(2L * start);
      return;
    }
    // An array is hashed element by element, at any depth.
    int at = start;
    int depth = 0;
    do {
      if (json[at] == '[' || json[at] == ']' || json[at] == ',') {
        depth += json[at] == '[' ? 1 : json[at] == ']' ? -1 : 0;
        at++;
      } else {
        if (json[at] != 'n') {
          addEdit(2L * at + 1);
        }
        at = depth == 0 ? at : JsonText.valueEnd(json, at, length);
      }
    } while (depth > 0);
  }

  private void addEdit(long edit) {
    if (editCount == edits.length) {
      edits = Arrays.copyOf(edits, 2 * editCount);
    }
    edits[editCount++] = edit;
  }

  private Document rewrite(Document document) {
    editor.start(document);
    for (int index = 0; index < editCount; index++) {
      int start = (int) (edits[index] >> 1);
      if (editor.hasPassed(start)) {
        continue;
      }
      if ((edits[index] & 1) == 0) {
        editor.drop(start);
      } else {
        hash(start);
      }
    }
    return editor.finish();
  }

  private void hash(int start) {
    text.reset(json, start, length);
    if (text.peek() == '"') {
      text.readString();
    } else {
      text.readJson();
    }
    Mac mac = Objects.requireNonNull(hmac);
    mac.update(text.text(), text.from(), text.to() - text.from());
    byte[] digest = mac.doFinal();
    Bytes masked = editor.replace(start);
    int at = masked.length();
    byte[] out = masked.reserve(at + 2L * digest.length + 2);
    out[at++] = '"';
    for (byte part : digest) {
      out[at++] = HEX[(part >> 4) & 0xf];
      out[at++] = HEX[part & 0xf];
    }
    out[at++] = '"';
    masked.setLength(at);
  }
}
