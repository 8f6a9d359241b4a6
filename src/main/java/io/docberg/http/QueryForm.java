package io.docberg.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.docberg.error.DocbergException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Takes the SQL from a request's form. Scripts often send it unencoded, as {@code curl -d
 * "query=..."} does, where decoding would turn {@code a+b} into {@code a b}. White space tells such
 * a form, since an encoded one has none.
 */
final class QueryForm {
  private static final String FIELD = "query=";
  private static final Pattern WHITE_SPACE = Pattern.compile("\\s");
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

  private QueryForm() {}

  static String script(byte[] body) {
    String form = new String(body, ISO_8859_1).strip();
    boolean unencoded = form.startsWith(FIELD) && WHITE_SPACE.matcher(form).find();
    if (unencoded && ESCAPE.matcher(form).find()) {
      throw refusal(
          "the form is not encoded, so a % before two digits or letters could mean two things");
    }
    String bytes = unencoded ? form.substring(FIELD.length()) : decodedField(form);
    try {
      String script =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1))).toString();
      return script.replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw DocbergException.usage("Cannot run SQL: it is not UTF-8. Send it as UTF-8.");
    }
  }

  private static String decodedField(String form) {
    List<String> fields =
        Arrays.stream(form.split("&", -1)).filter(field -> field.startsWith(FIELD)).toList();
    if (fields.size() != 1) {
      throw refusal("the body must be a URL-encoded form with one field named query");
    }
    try {
      return URLDecoder.decode(fields.get(0).substring(FIELD.length()), ISO_8859_1);
    } catch (IllegalArgumentException e) {
      throw refusal("the form has a % that is not encoded");
    }
  }

  private static DocbergException refusal(String reason) {
    return DocbergException.usage(
        "Cannot run SQL: %s. Send it as curl's --data-urlencode 'query=...' does.", reason);
  }
}
