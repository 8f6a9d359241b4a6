package io.docberg.json.path;

import io.docberg.json.path.Regexp.Instruction;
import io.docberg.json.path.Regexp.Opcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Turns the text of a {@link Regexp} into its program. */
final class RegexpCompiler {
  private static final int DEEPEST = 32;
  private static final int LARGEST = 10_000;
  private static final Pattern COUNTS = Pattern.compile("\\{\\d{1,9}(?:,\\d{0,9})?}");
  private static final Pattern CATEGORY =
      Pattern.compile(
          "\\\\[pP]\\{(?:L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|Z[lps]?|S[ckmo]?|C[cfno]?)}");
  private static final Pattern ESCAPE = Pattern.compile("\\\\[-()*+.?\\[\\\\\\]^{|}nrt]");
  private static final Pattern PLAIN = Pattern.compile("[^()*+.?\\[\\\\\\]{|}]");
  private static final Pattern PLAIN_IN_CLASS = Pattern.compile("[^-\\[\\\\\\]]");

  private final String pattern;
  private final PathCursor text;

  RegexpCompiler(String pattern) {
    this.pattern = pattern;
    this.text = new PathCursor(pattern, true);
  }

  List<Instruction> compile() {
    checkSize(pattern.length());
    List<Instruction> program = alternatives(0);
    if (!text.isAtEnd()) {
      throw invalid();
    }
    return program;
  }

  private List<Instruction> alternatives(int depth) {
    if (depth > DEEPEST) {
      throw new IllegalArgumentException(
          "a pattern whose groups nest at most " + DEEPEST + " deep");
    }
    List<Instruction> program = sequence(depth);
    while (text.take("|")) {
      List<Instruction> other = sequence(depth);
      program.add(0, Instruction.of(Opcode.FORK, program.size() + 2));
      program.add(Instruction.of(Opcode.JUMP, other.size() + 1));
      program.addAll(other);
      checkSize(program.size());
    }
    return program;
  }

  private List<Instruction> sequence(int depth) {
    List<Instruction> program = new ArrayList<>();
    while (!text.isAtEnd() && !text.isAt("|") && !text.isAt(")")) {
      program.addAll(quantified(atom(depth)));
      checkSize(program.size());
    }
    return program;
  }

  private List<Instruction> quantified(List<Instruction> atom) {
    String counts =
        text.take("*")
            ? "{0,}"
            : text.take("+") ? "{1,}" : text.take("?") ? "{0,1}" : text.take(COUNTS).orElse("{1}");
    String[] bounds = counts.substring(1, counts.length() - 1).split(",", -1);
    int least = Integer.parseInt(bounds[0]);
    boolean isEndless = bounds[bounds.length - 1].isEmpty();
    int most = isEndless ? Math.max(least, 1) : Integer.parseInt(bounds[bounds.length - 1]);
    if (most < least) {
      throw invalid();
    }
    checkSize((long) most * Math.max(atom.size(), 1));
    List<Instruction> program = new ArrayList<>();
    for (int copy = 0; copy < most; copy++) {
      if (copy >= least) {
        program.add(
            Instruction.of(Opcode.FORK, (most - copy) * (atom.size() + 1) + (isEndless ? 1 : 0)));
      }
      program.addAll(atom);
    }
    if (isEndless) {
      program.add(Instruction.of(Opcode.FORK, -atom.size()));
    }
    return program;
  }

  private List<Instruction> atom(int depth) {
    if (text.take("(")) {
      List<Instruction> group = alternatives(depth + 1);
      if (!text.take(")")) {
        throw invalid();
      }
      return group;
    } else if (text.take("^")) {
      return List.of(Instruction.of(Opcode.START, 0));
    } else if (text.take("$")) {
      return List.of(Instruction.of(Opcode.END, 0));
    }
    return List.of(new Instruction(Opcode.CHARACTER, 0, characters()));
  }

  private IntPredicate characters() {
    if (text.take(".")) {
      return character -> character != '\n' && character != '\r';
    }
    return text.take("[") ? characterClass() : category().orElseGet(() -> only(character(PLAIN)));
  }

  private IntPredicate characterClass() {
    boolean isNegated = text.take("^");
    List<IntPredicate> parts = new ArrayList<>();
    do {
      boolean isDash = (parts.isEmpty() || text.isAt("-]")) && text.take("-");
      parts.add(isDash ? only('-') : category().orElseGet(this::range));
    } while (!text.take("]"));
    return character -> isNegated != parts.stream().anyMatch(part -> part.test(character));
  }

  private IntPredicate range() {
    int first = character(PLAIN_IN_CLASS);
    int last = !text.isAt("-]") && text.take("-") ? character(PLAIN_IN_CLASS) : first;
    if (last < first) {
      throw invalid();
    }
    return character -> character >= first && character <= last;
  }

  private Optional<IntPredicate> category() {
    return text.take(CATEGORY)
        .map(Pattern::compile)
        .map(category -> character -> category.matcher(Character.toString(character)).matches());
  }

  private int character(Pattern plain) {
    return text.take(ESCAPE)
        .map(escape -> StringUtils.replaceChars(escape.substring(1), "nrt", "\n\r\t"))
        .or(() -> text.take(plain))
        .orElseThrow(this::invalid)
        .codePointAt(0);
  }

  private static IntPredicate only(int wanted) {
    return character -> character == wanted;
  }

  private static void checkSize(long size) {
    if (size > LARGEST) {
      throw new IllegalArgumentException(
          "a pattern of at most " + LARGEST + " parts, with its repeats written out");
    }
  }

  private IllegalArgumentException invalid() {
    return new IllegalArgumentException(
        "a pattern of I-Regexp (RFC 9485), such as [0-9]+ for \\d+, in place of " + pattern);
  }
}
