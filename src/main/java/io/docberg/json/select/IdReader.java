package io.docberg.json.select;

import static io.docberg.error.Message.option;
import static io.docberg.json.JsonText.ABSENT;

import io.docberg.json.Bytes;
import io.docberg.json.InvalidRecord;
import io.docberg.json.JsonText;
import io.docberg.json.normalize.Document;
import io.docberg.json.path.JsonPath;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/** Takes the text of the {@code id} column from normalized documents. Not for two threads. */
public final class IdReader {
  private final List<JsonPath> paths;
  private final List<ValueFinder> fields;
  private final boolean required;
  private final MessageDigest sha256 = DigestUtils.getSha256Digest();
  private final JsonText string = new JsonText();
  private final Bytes id = new Bytes();

  /**
   * Makes a reader.
   *
   * @param fields singular paths, or none for {@code _id}, else {@code id}
   * @param required whether a document without an id is bad, rather than named by its digest
   */
  public IdReader(List<JsonPath> fields, boolean required) {
    this.paths = fields;
    this.fields = fields.stream().map(ValueFinder::new).toList();
    this.required = required;
  }

  /** The document's id as UTF-8, valid until the next call. */
  public Bytes read(Document document) throws InvalidRecord {
    id.clear();
    if (fields.size() > 1 ? readComposite(document) : readSingle(document)) {
      return id;
    }
    if (required) {
      throw paths.isEmpty()
          ? new InvalidRecord(
              "no _id or id to merge on; %s names other fields", option("id-fields"))
          : new InvalidRecord(
              "the id field %s is missing or null", StringUtils.join(paths, " or "));
    }
    id.clear();
    sha256.update(document.bytes(), 0, document.length());
    id.append("sha256:" + HexFormat.of().formatHex(sha256.digest()));
    return id;
  }

  /** How many values an id is made of. */
  public int parts() {
    return Math.max(1, fields.size());
  }

  /** Where one of them starts, or {@link JsonText#ABSENT} if it is missing or null. */
  public int find(Document document, int part) {
    if (!fields.isEmpty()) {
      return fields.get(part).find(document.bytes(), document.length());
    }
    int at = JsonText.unlessNull(document.bytes(), document.underscoreIdStart());
    return at == ABSENT ? JsonText.unlessNull(document.bytes(), document.idStart()) : at;
  }

  /** Whether a document has an {@code id}, and no {@code _id} that goes before it. */
  public static boolean goesByPlainId(Document document) {
    return JsonText.unlessNull(document.bytes(), document.underscoreIdStart()) == ABSENT
        && JsonText.unlessNull(document.bytes(), document.idStart()) != ABSENT;
  }

  private boolean readSingle(Document document) {
    byte[] json = document.bytes();
    int at = find(document, 0);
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

  private boolean readComposite(Document document) {
    for (ValueFinder field : fields) {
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
