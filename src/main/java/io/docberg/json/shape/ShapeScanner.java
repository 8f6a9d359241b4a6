package io.docberg.json.shape;

import static io.docberg.error.Message.option;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import io.docberg.json.JsonText;
import io.docberg.json.chunk.Portion;
import io.docberg.text.NumberText;
import io.docberg.text.TimeText;
import io.docberg.text.ValueKind;

/** Gathers the {@link Shape} of documents and chunks in one pass over their bytes. */
public final class ShapeScanner {
  /** Shapes travel between machines by recursion, which bounds how deep they may be. */
  static final int MAX_DEPTH = 200;

  static final int MAX_PATHS = 500_000;

  private static final int EXAMPLE_LENGTH = 60;
  private static final int NEW_PATHS_BETWEEN_CHECKS = 100_000;

  private final Shape root;
  private final NumberText number = new NumberText();
  private final TimeText time = new TimeText();
  private final int maxDepth;
  private int newPaths;

  /**
   * Adds to a shape. Objects and arrays that lie {@code maxDepth} steps below the root are not
   * looked into.
   */
  public ShapeScanner(Shape root, int maxDepth) {
    this.root = root;
    this.maxDepth = maxDepth;
  }

  public void scan(Portion portion) {
    value(portion, root, 0, 0);
  }

  public Shape shape() {
    return root;
  }

  /** Returns the end of the value. One that is cut counts in the chunk where it starts. */
  private int value(Portion portion, Shape shape, int level, int start) {
    byte[] json = portion.json();
    int count = portion.isContinued(level, start) ? 0 : 1;
    byte first = json[start];
    if (first == '{' && level < maxDepth) {
      shape.objects += count;
      return object(portion, shape, level, start);
    }
    if (first == '[' && level < maxDepth) {
      shape.arrays += count;
      return array(portion, shape, level, start);
    }
    int end = portion.valueEnd(start);
    switch (first) {
      case 'n' -> shape.nulls++;
      case 't', 'f' -> shape.booleans++;
      case '{', '[' -> {
        shape.opaque += count;
        shape.opaqueIsCut |= portion.isCut(level, start);
      }
      case '"' -> {
        shape.strings += count;
        if (portion.isCut(level, start)) {
          shape.stringRange.addPiece(
              portion.cutId(level, start), portion.chunkIndex(), json, start + 1, end - 1);
        } else {
          shape.stringRange.add(time, json, start + 1, end - 1);
        }
      }
      default -> {
        shape.numbers++;
        if (number.scan(json, start, end)) {
          shape.numberRange.add(number);
        } else {
          shape.numberRange.add(ValueKind.TEXT);
        }
      }
    }
    if (portion.isCut(level, start)) {
      shape.cutSizes.merge(portion.cutId(level, start), (long) end - start, Long::sum);
    }
    if (shape.example == null && first != 'n' && count == 1) {
      shape.example = example(json, start, end);
    }
    return end;
  }

  private int object(Portion portion, Shape shape, int level, int start) {
    byte[] json = portion.json();
    int at = start + 1;
    KeyMap.Slot<Shape> field = null;
    while (json[at] != '}') {
      field = shape.fields.find(field, json, at);
      int colon = field == null ? JsonText.stringEnd(json, at) : at + field.key.length();
      if (portion.isSuperseded(at)) {
        at = portion.valueEnd(colon + 1);
      } else {
        Shape member = field == null ? shape.member(new Key(json, at, colon)) : field.value;
        at = child(portion, member, level + 1, colon + 1);
      }
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  private int array(Portion portion, Shape shape, int level, int start) {
    byte[] json = portion.json();
    int at = start + 1;
    while (json[at] != ']') {
      at = child(portion, shape.element(), level + 1, at);
      at += json[at] == ',' ? 1 : 0;
    }
    return at + 1;
  }

  private int child(Portion portion, Shape shape, int level, int start) {
    if (shape.count() == 0) {
      checkLimits(level);
    }
    return value(portion, shape, level, start);
  }

  private void checkLimits(int level) {
    if (level > MAX_DEPTH) {
      throw DocbergException.data(
          "Cannot follow paths more than %d steps deep. Set %s to %d or less.",
          MAX_DEPTH, option("max-depth"), MAX_DEPTH);
    }
    // Paths also vanish, when an object turns out to be a map, so they are counted afresh.
    if (++newPaths % NEW_PATHS_BETWEEN_CHECKS == 0 && root.paths() > MAX_PATHS) {
      throw DocbergException.data(
          "Cannot take in the documents' shape: they have over %d distinct paths. Lower %s.",
          MAX_PATHS, option("max-depth"));
    }
  }

  private static String example(byte[] json, int start, int end) {
    // A character has at most four bytes, so a torn one falls past the part that is kept.
    String text = new String(json, start, Math.min(end - start, 4 * EXAMPLE_LENGTH + 4), UTF_8);
    return text.codePointCount(0, text.length()) <= EXAMPLE_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, EXAMPLE_LENGTH)) + "...";
  }
}
