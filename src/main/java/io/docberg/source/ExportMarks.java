package io.docberg.source;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What the name of an exported file says about its rows, after the export's id, as in {@code
 * part-00000-ID-hashed.json}. A name goes wherever its file is copied or packed. No mark ever lets
 * a value past a mask, so a false one leaks nothing. Released exports have these words, so a new
 * meaning needs a new word.
 */
public final class ExportMarks {
  /** The rows come from a table with hashed fields. */
  public static final String HASHED = "-hashed";

  /** Each row has a document in {@code doc}, and columns whose values are nowhere else. */
  public static final String ROWS = "-rows";

  private static final Pattern NAME =
      Pattern.compile("part-\\d+-[\\p{XDigit}-]{36}((?:-[0-9a-z]+)+)\\.[^/]*$");

  private ExportMarks() {}

  /**
   * The mark of rows whose columns beside {@code id} and {@code doc} a load fills again. It holds
   * only while a file has just these columns.
   */
  public static String ofDocuments(List<String> columns) {
    return "-documents" + DigestUtils.sha256Hex(String.join(",", columns)).substring(0, 8);
  }

  public static boolean has(String file, String mark) {
    Matcher name = NAME.matcher(file);
    return name.find() && name.group(1).contains(mark);
  }

  /**
   * Refuses a file or member that would not give a document table the rows that were exported.
   *
   * @param hashes whether the load hashes any field
   */
  public static void requireDocuments(String file, boolean hashes) {
    if (hashes && has(file, HASHED)) {
      throw DocbergException.usage(
          "Cannot load %s: it was exported from a table with hashed fields, and this load could hash them again. Load it into a table without %s. If the load hashes only other fields, take the word hashed out of the file's name.",
          file, option("hash-fields"));
    } else if (has(file, ROWS)) {
      throw otherColumns(file);
    }
  }

  /** The refusal of rows that are documents already, and have more columns than the id. */
  public static DocbergException otherColumns(String file) {
    return DocbergException.usage(
        "Cannot load %s as documents: its column doc holds documents already, and its other columns would be lost. Load it into a new table with %s, or export only id and doc.",
        file, option("layout", "columns"));
  }
}
