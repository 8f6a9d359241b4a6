package io.docberg.json.path;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A pattern of I-Regexp (RFC 9485), with {@code ^} and {@code $} as anchors. It follows all ways
 * through the pattern at once, so unlike {@code java.util.regex} it never backtracks or overflows
 * the stack.
 */
public record Regexp(List<Regexp.Instruction> program) {
  enum Opcode {
    CHARACTER,
    START,
    END,
    /** Goes on both with the next instruction and at the offset. */
    FORK,
    JUMP
  }

  /** An offset counts from the instruction itself, so that a part of a program can be repeated. */
  record Instruction(Opcode kind, int offset, IntPredicate characters) {
    static Instruction of(Opcode kind, int offset) {
      return new Instruction(kind, offset, character -> false);
    }
  }

  /**
   * Reads a pattern.
   *
   * @throws IllegalArgumentException with what was expected
   */
  public static Regexp compile(String pattern) {
    return new Regexp(new RegexpCompiler(pattern).compile());
  }

  /** Whether the whole text matches, or else any part of it. */
  public boolean matches(String text, boolean whole) {
    BitSet states = new BitSet();
    BitSet next = new BitSet();
    int[] pending = new int[2 * program.size() + 2];
    for (int at = 0; ; ) {
      if (at == 0 || !whole) {
        reach(0, at == 0, at == text.length(), states, pending);
      }
      if (at == text.length() || (whole ? states.isEmpty() : states.get(program.size()))) {
        return states.get(program.size());
      }
      int character = text.codePointAt(at);
      at += Character.charCount(character);
      for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
        if (state < program.size() && program.get(state).characters().test(character)) {
          reach(state + 1, false, at == text.length(), next, pending);
        }
      }
      states.clear();
      states.or(next);
      next.clear();
    }
  }

  /** Adds a state, and all that follow from it without a character. */
  private void reach(int first, boolean atStart, boolean atEnd, BitSet states, int[] pending) {
    pending[0] = first;
    for (int count = 1; count > 0; ) {
      int state = pending[--count];
      boolean isNew = !states.get(state);
      states.set(state);
      if (isNew && state < program.size()) {
        Opcode kind = program.get(state).kind();
        if (kind == Opcode.FORK || kind == Opcode.JUMP) {
          pending[count++] = state + program.get(state).offset();
        }
        if (kind == Opcode.FORK
            || (kind == Opcode.START && atStart)
            || (kind == Opcode.END && atEnd)) {
          pending[count++] = state + 1;
        }
      }
    }
  }
}
