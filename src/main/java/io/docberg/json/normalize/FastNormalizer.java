package io.docberg.json.normalize;

import static io.docberg.json.TokenScan.NO;

import io.docberg.json.Escapes;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.KeyStack;
import io.docberg.json.Keyword;
import io.docberg.json.ShortRuns;
import io.docberg.json.TokenScan;
import io.docberg.json.Window;
import java.util.Arrays;

/**
 * One pass over a value's UTF-8 bytes that checks, compacts, unwraps and finds the id, with no tree
 * and no {@code String}. It declines whatever is invalid or rare, and so never has to explain.
 *
 * <p>Bytes are copied as they are checked: the byte at {@code at} goes to {@code at + shift}, and
 * only white space, escapes and wrappers change the shift. Each step takes the index at which its
 * token starts, and gives the index after it or {@link TokenScan#NO}.
 */
final class FastNormalizer {
  /** Longer keys, numbers and rare objects send the whole record to the reference. */
  private static final int ORDINARY_LENGTH = 1000;

  /** Room past the output's end for a whole word or an unwrapped value. */
  private static final int SLACK = 2 * FastWrappers.LONGEST;

  private static final long UNDERSCORE_ID = KeyStack.hash("_id");
  private static final long ID = KeyStack.hash("id");
  private static final long[] WRAPPER_KEYS =
      MongoWrappers.KEYS.stream().mapToLong(KeyStack::hash).sorted().toArray();

  private final Document document;
  private final boolean mongo;
  private final KeyStack keys = new KeyStack();
  private final FastWrappers wrappers = new FastWrappers();
  private byte[] in = new byte[0];
  private byte[] out = new byte[0];
  private int limit;
  private int shift;
  private int rootDepth;
  private int declinedAt;

  FastNormalizer(Document document, boolean mongo) {
    this.document = document;
    this.mongo = mongo;
  }

  /** Normalizes the value at the window's position into the document; gives its length or NO. */
  int scan(Window window, int depth) {
    in = window.bytes();
    limit = window.limit();
    shift = -window.position();
    rootDepth = depth + 1;
    reserve();
    keys.popTo(0);
    document.keys = 0;
    document.wrappers = 0;
    document.longArrays.clear();
    document.underscoreIdAt = JsonText.ABSENT;
    document.idAt = JsonText.ABSENT;
    int end = value(window.position(), depth);
    if (end == NO) {
      return NO;
    }
    document.text.setLength(end + shift);
    return end - window.position();
  }

  /** Whether the last scan may have declined only because the window ended. */
  boolean ranOut() {
    return limit - declinedAt < ORDINARY_LENGTH;
  }

  private int value(int at, int depth) {
    return switch (in[at]) {
      case '"' -> string(at);
      case '{' -> object(at, depth + 1);
      case '[' -> array(at, depth + 1);
      case 't' -> keyword(at, Keyword.TRUE);
      case 'f' -> keyword(at, Keyword.FALSE);
      case 'n' -> keyword(at, Keyword.NULL);
      default -> number(at);
    };
  }

  private int object(int start, int depth) {
    // A wrapper takes up to two levels that are not counted here.
    if (depth >= Normalizer.MAX_DEPTH) {
      return decline(start);
    }
    int copyAt = start + shift;
    int at = punctuation(start);
    if (in[at] == '}') {
      return copyByte(at);
    }
    if (mongo && in[at + 1] == '$') {
      int end = wrappers.unwrap(in, at, out, copyAt);
      if (end != NO) {
        document.noteWrapper(copyAt);
        return resume(end, wrappers.written());
      }
    }
    return members(start, copyAt, at, depth);
  }

  private int members(int start, int copyAt, int first, int depth) {
    int mark = keys.size();
    long seen = 0;
    long seenTwice = 0;
    boolean rare = false;
    int at = first;
    while (true) {
      int key = at;
      int keyCopyAt = at + shift;
      at = in[at] == '"' ? string(at) : decline(at);
      if (at == NO || at - key > ORDINARY_LENGTH) {
        return at == NO ? NO : decline(key);
      }
      // The copy is the same but for escapes, and slower to read straight after writing it.
      long hash =
          keyCopyAt == key + shift
              ? KeyStack.hash(in, key + 1, at)
              : KeyStack.hash(out, keyCopyAt + 1, at + shift);
      keys.push(hash);
      seenTwice |= seen & (1L << (hash >>> 58));
      seen |= 1L << (hash >>> 58);
      rare |= out[keyCopyAt + 1] == '$' && mongo && Arrays.binarySearch(WRAPPER_KEYS, hash) >= 0;
      boolean shortKey = at + shift - keyCopyAt <= Long.BYTES;
      at = whiteSpace(at);
      if (in[at] != ':') {
        return decline(at);
      }
      at = punctuation(at);
      if (depth == rootDepth) {
        document.noteKey(keyCopyAt);
        if (shortKey) {
          noteId(hash, at + shift);
        }
      }
      at = value(at, depth);
      if (at == NO) {
        return NO;
      }
      at = whiteSpace(at);
      if (in[at] != ',') {
        break;
      }
      at = punctuation(at);
    }
    if (in[at] != '}') {
      return decline(at);
    }
    rare |= seenTwice != 0 && keys.repeatsSince(mark);
    keys.popTo(mark);
    return rare ? handOver(start, at + 1, copyAt, depth) : copyByte(at);
  }

  private void noteId(long keyHash, int valueCopyAt) {
    if (keyHash == UNDERSCORE_ID) {
      document.underscoreIdAt = valueCopyAt;
    } else if (keyHash == ID) {
      document.idAt = valueCopyAt;
    }
  }

  /** Has the reference redo one small object with a repeated key or a rare wrapper. */
  private int handOver(int start, int end, int copyAt, int depth) {
    if (depth == rootDepth || end - start > ORDINARY_LENGTH) {
      return decline(start);
    }
    document.text.setLength(copyAt);
    try {
      ReferenceNormalizer.normalize(
          in, start, end, depth - 1, mongo ? Wrappers.MONGO : Wrappers.NONE, document.text);
    } catch (InvalidRecord e) {
      return decline(start);
    }
    out = document.text.array();
    if (out[copyAt] != '{') {
      document.noteWrapper(copyAt);
    }
    return resume(end, document.text.length());
  }

  private int array(int start, int depth) {
    if (depth >= Normalizer.MAX_DEPTH) {
      return decline(start);
    }
    int at = punctuation(start);
    if (in[at] == ']') {
      return copyByte(at);
    }
    for (int elements = 1; ; elements++) {
      int element = at;
      at = value(at, depth);
      if (at == NO) {
        return NO;
      }
      at = whiteSpace(at);
      if (in[at] != ',') {
        if (at - start >= LongArray.SHORTEST) {
          document.longArrays.put(start, new LongArray(element, elements));
        }
        return in[at] == ']' ? copyByte(at) : decline(at);
      }
      at = punctuation(at);
    }
  }

  private int string(int start) {
    int at = copyByte(start);
    while (true) {
      long word = TokenScan.word(in, at);
      TokenScan.putWord(out, at + shift, word);
      long stops = TokenScan.stringStops(word);
      if (stops == 0) {
        at += Long.BYTES;
        continue;
      }
      at += Long.numberOfTrailingZeros(stops) >>> 3;
      if (in[at] == '"') {
        return at + 1;
      }
      at = in[at] == '\\' ? escape(at) : nonAscii(at);
      if (at == NO) {
        return NO;
      }
    }
  }

  private int nonAscii(int at) {
    int end = TokenScan.utf8End(in, at);
    TokenScan.putWord(out, at + shift, TokenScan.word(in, at));
    return end == NO ? decline(at) : end;
  }

  private int escape(int at) {
    boolean hex = in[at + 1] == 'u';
    int codePoint = hex ? TokenScan.hexValue(in, at + 2) : Escapes.ofLetter(in[at + 1]);
    if (codePoint < 0) {
      return decline(at);
    }
    int end = at + (hex ? 6 : 2);
    if (Character.isHighSurrogate((char) codePoint) && in[end] == '\\' && in[end + 1] == 'u') {
      char low = (char) TokenScan.hexValue(in, end + 2);
      if (Character.isLowSurrogate(low)) {
        codePoint = Character.toCodePoint((char) codePoint, low);
        end += 6;
      }
    }
    document.mayHaveHalfSurrogate |=
        codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    shift = Escapes.put(out, at + shift, codePoint) - end;
    return end;
  }

  private int number(int start) {
    int end = TokenScan.numberEnd(in, start);
    if (end == NO || end - start > ORDINARY_LENGTH) {
      return decline(start);
    }
    ShortRuns.copy(in, start, out, start + shift, end - start);
    return end;
  }

  private int keyword(int at, Keyword keyword) {
    TokenScan.putWord(out, at + shift, keyword.low());
    return keyword.isAt(in, at) ? at + keyword.length() : decline(at);
  }

  private int punctuation(int at) {
    return whiteSpace(copyByte(at));
  }

  private int copyByte(int at) {
    out[at + shift] = in[at];
    return at + 1;
  }

  private int whiteSpace(int at) {
    if (in[at] > ' ') {
      return at;
    }
    int end = TokenScan.whiteSpaceEnd(in, at);
    shift -= end - at;
    return end;
  }

  /** Goes on at {@code at} after a rewritten value, whose copy ends at {@code copyAt}. */
  private int resume(int at, int copyAt) {
    shift = copyAt - at;
    reserve();
    return at;
  }

  /** Makes room to copy all that is left of the window. */
  private void reserve() {
    long capacity = (long) limit + shift + SLACK;
    if (capacity > out.length || out != document.text.array()) {
      out = document.text.reserve(capacity);
    }
  }

  private int decline(int at) {
    declinedAt = at;
    return NO;
  }
}
