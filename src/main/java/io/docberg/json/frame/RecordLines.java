package io.docberg.json.frame;

import io.docberg.json.TokenScan;
import io.docberg.json.Window;
import io.docberg.json.normalize.ValueBounds;
import java.io.IOException;

/**
 * Tells without parsing that a line is exactly one record for {@link SequenceFramer}, whether good
 * or bad. That is so if it opens with a bracket and ends with that bracket's closer, the next line
 * opens with a bracket, and a comma or a closing bracket follows every earlier such closer.
 *
 * <p>No value can then go on into the next line. A value that ends early is followed by what is no
 * value, so it is rejected with the rest of the line, and so is a line that starts with no value.
 */
final class RecordLines {
  private static final int LONGEST = 1 << 20;

  /** A closer, CR, LF and the next line's bracket. */
  private static final int LINE_END = 4;

  private RecordLines() {}

  /** The length of such a line at the window's position, without its line break, or else 0. */
  static int certainLength(Window window, int limit) throws IOException {
    int first = window.peek(0);
    if (!ValueBounds.isOpener(first)) {
      return 0;
    }
    int closer = first == '{' ? '}' : ']';
    int most = Math.min(limit, LONGEST);
    int ahead = 0;
    while (ahead < most && window.fetch(ahead + LINE_END)) {
      byte[] bytes = window.bytes();
      int last = window.limit() - LINE_END;
      int at = TokenScan.indexOf(bytes, window.position() + ahead, last, closer, '\n');
      ahead = at + 1 - window.position();
      if (bytes[at] == '\n') {
        return 0;
      } else if (bytes[at] == closer
          && bytes[at + 1] != ','
          && !ValueBounds.isCloser(bytes[at + 1])) {
        int lineFeed = bytes[at + 1] == '\r' ? at + 2 : at + 1;
        boolean endsLine = bytes[lineFeed] == '\n' && ValueBounds.isOpener(bytes[lineFeed + 1]);
        return endsLine && ahead <= most ? ahead : 0;
      }
    }
    return 0;
  }
}
