package io.docberg.json;

import static io.docberg.error.Message.option;
import static io.docberg.json.JsonText.ABSENT;

import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** Takes the text of the {@code id} column from normalized documents. Not for two threads. */
public final class IdReader {
  private static final FieldPath UNDERSCORE_ID = new FieldPath("_id");
  private static final FieldPath ID = new FieldPath("id");

  private final List<String> names;
  private final List<FieldPath> fields;
  private final boolean required;
  private final MessageDigest sha256 = DigestUtils.getSha256Digest();
  private final JsonText string = new JsonText();
  private final Bytes id = new Bytes();

  /**
   * Makes a reader.
   *
   * @param fields dotted paths, or none for {@code _id}, else {@code id}
   * @param required whether a document without an id is bad, rather than named by its digest
   */
  public IdReader(List<String> fields, boolean required) {
    this.names = fields;
    this.fields = fields.stream().map(FieldPath::new).toList();
    this.required = required;
  }

  /** The document's id as UTF-8, valid until the next call. */
  public Bytes read(Document document) throws InvalidRecord {
    id.clear();
    if (fields.size() > 1 ? readComposite(document) : readSingle(document)) {
      return id;
    }
    if (required) {
      throw names.isEmpty()
          ? new InvalidRecord(
              "no _id or id to merge on; %s names other fields", option("id-fields"))
          : new InvalidRecord("the id field %s is missing or null", String.join(" or ", names));
    }
    id.clear();
    sha256.update(document.bytes(), 0, document.length());
    id.append("sha256:" + HexFormat.of().formatHex(sha256.digest()));
    return id;
  }

  private boolean readSingle(Document document) {
    byte[] json = document.bytes();
    int at = fields.isEmpty() ? findUsual(document) : fields.get(0).find(json, document.length());
    if (at == ABSENT) {
      return false;
    }
    // UTF-8 cannot tell one half of a surrogate pair from another, so such an id stays JSON.
    if (json[at] == '"' && string.reset(json, at, document.length()).readString()) {
      id.append(string.text(), string.from(), string.to());
    } else {
      id.append(json, at, JsonText.valueEnd(json, at, document.length()));
    }
    return true;
  }

  private static int findUsual(Document document) {
    int at = find(document, document.underscoreIdAt, UNDERSCORE_ID);
    return at == ABSENT ? find(document, document.idAt, ID) : at;
  }

  private static int find(Document document, int knownAt, FieldPath field) {
    return document.isOrdinary()
        ? FieldPath.unlessNull(document.bytes(), knownAt)
        : field.find(document.bytes(), document.length());
  }

  private boolean readComposite(Document document) {
    for (FieldPath field : fields) {
      int at = field.find(document.bytes(), document.length());
      if (at == ABSENT) {
        return false;
      }
      id.append(id.length() == 0 ? '[' : ',');
      id.append(document.bytes(), at, JsonText.valueEnd(document.bytes(), at, document.length()));
    }
    id.append(']');
    return true;
  }
}
