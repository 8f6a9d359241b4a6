package io.docberg.job.query;

import java.util.ArrayList;
import java.util.List;

/**
 * A piece of SQL text, cut where Spark would cut it. Comments and white space are no tokens.
 *
 * @param text the token as written, with its quotes
 * @param start where it starts in the SQL text
 */
public record SqlToken(TokenKind kind, String text, int start) {

  /** The sorts of token. */
  public enum TokenKind {
    /** A keyword, a plain name or a run of digits. */
    WORD,
    /** A string in single or double quotes. */
    STRING,
    /** A name in backticks. */
    QUOTED_NAME,
    /** A string, name or comment that is never closed; it runs to the end of the text. */
    UNCLOSED,
    /** Any other single character. */
    SYMBOL
  }

  public int end() {
    return start + text.length();
  }

  /** Whether this is the given keyword or symbol, in any letter case. */
  public boolean is(String expected) {
    return text.equalsIgnoreCase(expected);
  }

  /** Cuts any text into tokens; it never fails. */
  public static List<SqlToken> scan(String sql) {
    List<SqlToken> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length()) {
      int skipped = skipBlank(sql, at);
      if (skipped > at) {
        at = skipped;
      } else {
        SqlToken token = skipped < 0 ? cut(TokenKind.UNCLOSED, sql, at, -1) : next(sql, at);
        tokens.add(token);
        at = token.end();
      }
    }
    return tokens;
  }

  private static SqlToken next(String sql, int start) {
    char first = sql.charAt(start);
    if (first == '\'' || first == '"') {
      return cut(TokenKind.STRING, sql, start, endOfQuoted(sql, start, true));
    }
    if (first == '`') {
      return cut(TokenKind.QUOTED_NAME, sql, start, endOfQuoted(sql, start, false));
    }
    if ((first == 'r' || first == 'R')
        && (sql.startsWith("'", start + 1) || sql.startsWith("\"", start + 1))) {
      int close = sql.indexOf(sql.charAt(start + 1), start + 2);
      return cut(TokenKind.STRING, sql, start, close < 0 ? -1 : close + 1);
    }
    int end = start;
    while (end < sql.length()
        && (Character.isLetterOrDigit(sql.charAt(end)) || sql.charAt(end) == '_')) {
      end++;
    }
    return end > start
        ? cut(TokenKind.WORD, sql, start, end)
        : cut(TokenKind.SYMBOL, sql, start, start + 1);
  }

  private static SqlToken cut(TokenKind kind, String sql, int start, int end) {
    return end < 0
        ? new SqlToken(TokenKind.UNCLOSED, sql.substring(start), start)
        : new SqlToken(kind, sql.substring(start, end), start);
  }

  private static int endOfQuoted(String sql, int start, boolean backslashEscapes) {
    char quote = sql.charAt(start);
    int at = start + 1;
    while (at < sql.length()) {
      char next = sql.charAt(at);
      boolean doubled = next == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
      if (next == quote && !doubled) {
        return at + 1;
      }
      at += doubled || (backslashEscapes && next == '\\') ? 2 : 1;
    }
    return -1;
  }

  /** Past one comment or space; {@code start} if there is none, and -1 if a comment never ends. */
  private static int skipBlank(String sql, int start) {
    char first = sql.charAt(start);
    if (Character.isWhitespace(first) || Character.isSpaceChar(first)) {
      return start + 1;
    }
    int at = start;
    if (sql.startsWith("--", start)) {
      while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
        at += sql.startsWith("\\\n", at) ? 2 : 1;
      }
    } else if (sql.startsWith("/*", start)) {
      int depth = 0;
      do {
        int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
        depth += step;
        at += step == 0 ? 1 : 2;
      } while (depth > 0 && at < sql.length());
      return depth > 0 ? -1 : at;
    }
    return at;
  }
}
