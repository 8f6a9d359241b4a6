package io.docberg.table.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** The masks that the model test chooses from, each with what it does to its documents. */
enum ModelMask {
  SSN("ssn", false, doc -> doc.remove("ssn") != null | doc.remove("SSN") != null),
  ANY_SSN("$..Ssn", false, doc -> doc.remove("ssn") != null | doc.remove("SSN") != null),
  NUMBERS("cards[*].number", false, ModelMask::dropNumbers),
  DOTTED_NUMBERS("$.cards.number", false, ModelMask::dropNumbers),
  MISSPELT("snn", false, doc -> false),
  MARKER("gone", false, doc -> doc.remove("gone") != null),
  RANK("v", false, doc -> doc.remove("v") != null),
  EMAIL("doc:email", true, doc -> hash(doc, "email")),
  TIME("at", true, doc -> hash(doc, "at")),
  ID("_id", true, doc -> hash(doc, "_id"));

  static final String KEY = "planted-key";

  final String text;
  final boolean hashes;

  /** Masks a document in place, and tells whether the mask matched. */
  final Predicate<ObjectNode> apply;

  ModelMask(String text, boolean hashes, Predicate<ObjectNode> apply) {
    this.text = text;
    this.hashes = hashes;
    this.apply = apply;
  }

  static String hash(String text) {
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, KEY).hmacHex(text);
  }

  private static boolean hash(ObjectNode doc, String field) {
    return doc.has(field) && doc.put(field, hash(doc.get(field).asText())) != null;
  }

  private static boolean dropNumbers(ObjectNode doc) {
    doc.path("cards").forEach(card -> ((ObjectNode) card).remove("number"));
    return doc.has("cards");
  }
}
