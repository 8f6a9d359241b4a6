package io.docberg.json.path;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/** A part of a filter. The parser builds only well-typed ones. */
public sealed interface Expression extends Serializable {
  record Or(List<Expression> terms) implements Expression {}

  record And(List<Expression> terms) implements Expression {}

  record Not(Expression term) implements Expression {}

  record Comparison(Expression left, Operator operator, Expression right) implements Expression {}

  /** A path from the document, {@code $}, or from the value under test, {@code @}. */
  record FilterQuery(boolean isAbsolute, List<PathSegment> segments) implements Expression {}

  record FunctionCall(Builtin function, List<Expression> arguments) implements Expression {}

  record StringLiteral(String value) implements Expression {}

  /** A number, {@code true}, {@code false} or {@code null}. */
  record JsonLiteral(String json) implements Expression {}

  /** Each symbol comes before any that it starts with. */
  enum Operator {
    EQUAL("=="),
    NOT_EQUAL("!="),
    AT_MOST("<="),
    AT_LEAST(">="),
    LESS("<"),
    GREATER(">");

    final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }
  }

  /** The functions of RFC 9535. */
  enum Builtin {
    LENGTH,
    COUNT,
    MATCH,
    SEARCH,
    VALUE;

    /** Whether it takes a text and a pattern, and gives true or false. */
    boolean isTest() {
      return this == MATCH || this == SEARCH;
    }

    /** Whether it takes all that a path selects, rather than one value. */
    boolean takesNodes() {
      return this == COUNT || this == VALUE;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
