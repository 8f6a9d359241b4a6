package io.docberg.transform;

import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import io.docberg.json.select.IdReader;
import io.docberg.table.rules.IdKinds;
import java.util.List;

/** Tells apart the ids whose text is the same, such as {@code 1} and {@code "1"}. */
public final class IdForms {
  /** The form of an id that could be any, and so clashes with none. */
  public static final int UNKNOWN = 0;

  private static final byte[] RESOURCE_TYPE = JsonText.quote("resourceType");

  // From a date to a UUID, in quotes.
  private static final int SHORTEST_WRAPPED = 22;
  private static final int LONGEST_WRAPPED = 38;

  private final IdReader ids;
  private final boolean seesWrappers;

  public IdForms(List<JsonPath> fields, boolean seesWrappers) {
    this.ids = new IdReader(fields, false);
    this.seesWrappers = seesWrappers;
  }

  /** Whether two records with one id are two documents. */
  public static boolean clash(int one, int other) {
    return isSpeltBy(one, other) || isSpeltBy(other, one);
  }

  private static boolean isSpeltBy(int value, int text) {
    return (value == IdKinds.LITERAL && (text & IdKinds.TEXT_OF_LITERAL) != 0)
        || ((value & ~text & IdKinds.WRAPPED) != 0 && (text & IdKinds.TEXT_OF_WRAPPED) != 0);
  }

  static String describe(int form) {
    return form == IdKinds.LITERAL
        ? "a number or another value that is no string"
        : form == IdKinds.WRAPPED ? "an ObjectId or another wrapped value" : "a plain string";
  }

  /** Where the {@code resourceType} starts in a document that has an {@code id} and no other. */
  public static int resourceTypeAt(Document document) {
    return IdReader.goesByPlainId(document) ? document.member(RESOURCE_TYPE) : JsonText.ABSENT;
  }

  /** The bits of {@link IdKinds} that a document's id has. */
  public int of(Document document) {
    int form = UNKNOWN;
    for (int part = 0; part < ids.parts(); part++) {
      int at = ids.find(document, part);
      if (at == JsonText.ABSENT) {
        return UNKNOWN;
      }
      form |= document.bytes()[at] == '"' ? ofString(document, at) : IdKinds.LITERAL;
    }
    // Several parts are joined as JSON, which shows all but their wrappers.
    return ids.parts() == 1 ? form : form & (IdKinds.WRAPPED | IdKinds.TEXT_OF_WRAPPED);
  }

  private int ofString(Document document, int quote) {
    byte[] json = document.bytes();
    boolean knowsWrappers = seesWrappers && document.isOrdinary();
    if (knowsWrappers && document.wasWrapped(quote)) {
      return IdKinds.WRAPPED;
    }
    int end = JsonText.stringEnd(json, quote);
    boolean likeWrapped =
        knowsWrappers
            && end - quote >= SHORTEST_WRAPPED
            && end - quote <= LONGEST_WRAPPED
            && consistsOf(json, quote + 1, quote + 1 + Long.BYTES, "0123456789abcdefABCDEF-");
    return (mightSpellLiteral(json, quote + 1, end - 1) ? IdKinds.TEXT_OF_LITERAL : 0)
        | (likeWrapped ? IdKinds.TEXT_OF_WRAPPED : 0);
  }

  private static boolean mightSpellLiteral(byte[] json, int from, int to) {
    return switch (json[from]) {
      case '{', '[' -> true;
      case 't' -> to - from == "true".length();
      case 'f' -> to - from == "false".length();
      default -> from < to && consistsOf(json, from, to, "0123456789-+.eE");
    };
  }

  private static boolean consistsOf(byte[] json, int from, int to, String characters) {
    int at = from;
    while (at < to && characters.indexOf(json[at]) >= 0) {
      at++;
    }
    return at == to;
  }
}
