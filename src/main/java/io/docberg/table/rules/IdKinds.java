package io.docberg.table.rules;

import java.io.Serializable;
import java.util.Optional;

/**
 * The kinds of id among some documents. Documents of two kinds can have the same text in the {@code
 * id} column although they are not the same, so a merge looks closer where the kinds are mixed.
 *
 * @param forms a set of the bits below
 * @param resourceType 0 if none has one, {@link #SEVERAL}, or else a hash of their one FHIR type
 */
public record IdKinds(int forms, int resourceType) implements Serializable {
  public static final IdKinds NONE = new IdKinds(0, 0);

  /** A number, a boolean, an object or an array. */
  public static final int LITERAL = 1;

  /** A string that might spell one of those. */
  public static final int TEXT_OF_LITERAL = 2;

  /** A string that was in a wrapper, such as an ObjectId. */
  public static final int WRAPPED = 4;

  /** A string that might spell one of those. */
  public static final int TEXT_OF_WRAPPED = 8;

  private static final int LITERALS = LITERAL | TEXT_OF_LITERAL;
  private static final int SEVERAL = -1;

  public IdKinds and(IdKinds others) {
    return new IdKinds(forms | others.forms, join(resourceType, others.resourceType));
  }

  /** The {@link #resourceType} of documents that all have this JSON in that field, or none. */
  public static int ofType(String json) {
    return json.isEmpty() ? 0 : (json.hashCode() >>> 2) + 1;
  }

  /** The {@link #resourceType} of two sets of documents together. */
  public static int join(int one, int other) {
    return one == 0 || one == other ? other : other == 0 ? one : SEVERAL;
  }

  /** Whether the kinds of a table's stored rows matter to documents of these. */
  public boolean mayClashWithRows() {
    return (forms & LITERALS) != 0 || resourceType != 0;
  }

  /** Whether a merge of these documents into rows of those kinds may take two for one. */
  public boolean mayClash(IdKinds rows) {
    IdKinds all = and(rows);
    return mixesWrapped()
        || ((forms & LITERALS) != 0 && all.has(LITERALS))
        || (resourceType != 0 && all.resourceType == SEVERAL);
  }

  /** A stored row does not show that its id was wrapped, so this counts only within a load. */
  public boolean mixesWrapped() {
    return has(WRAPPED | TEXT_OF_WRAPPED);
  }

  public boolean has(int bits) {
    return (forms & bits) == bits;
  }

  static Optional<IdKinds> parse(String text) {
    return Optional.of(text.split(" ", -1))
        .filter(parts -> parts.length == 2)
        .map(parts -> new IdKinds(Integer.parseInt(parts[0]), Integer.parseInt(parts[1])));
  }

  String toText() {
    return forms + " " + resourceType;
  }
}
