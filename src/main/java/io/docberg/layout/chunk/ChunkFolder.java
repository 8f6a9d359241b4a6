package io.docberg.layout.chunk;

import io.docberg.json.shape.SqlDialect;
import java.net.URI;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** The files in a folder of chunks. */
public final class ChunkFolder {
  public static final String SCRIPT = "load.sql";

  private static final Pattern REJECTS = Pattern.compile("rejects-\\d{5,}\\.ndjson");

  private ChunkFolder() {}

  /** Whether a file of this name is one of those that lie beside the chunks. */
  public static boolean isCompanion(String name) {
    return name.equals(SCRIPT) || REJECTS.matcher(name).matches();
  }

  /** With the run's id, because Snowflake remembers the files that it has loaded by name. */
  public static String chunksName(int number, String runId) {
    return String.format(Locale.ROOT, "chunks-%05d-%s.ndjson.gz", number, runId);
  }

  public static String rejectsName(int number) {
    return String.format(Locale.ROOT, "rejects-%05d.ndjson", number);
  }

  /**
   * Snowflake statements that copy the folder's chunks into a table with a chunk table's columns.
   */
  public static String script(Path folder, String runId) {
    URI uri = folder.toUri();
    String stage;
    if (uri.getScheme().equals("file")) {
      stage =
          "CREATE TEMPORARY STAGE docberg_chunks;\nPUT %s @docberg_chunks AUTO_COMPRESS = FALSE;"
              .formatted(SqlDialect.literal("file://" + uri.getPath() + "/chunks-*.ndjson.gz"));
    } else {
      String url = folder.toString().replaceFirst("^s3[an]:", "s3:").replaceFirst("^gs:", "gcs:");
      stage =
          """
          -- Name a storage integration of yours that may read the folder.
          CREATE TEMPORARY STAGE docberg_chunks URL = %s STORAGE_INTEGRATION = my_integration;"""
              .formatted(SqlDialect.literal(url + "/"));
    }
    return """
        -- Loads the chunks in this folder (docberg chunk format 1) into Snowflake.
        CREATE TABLE IF NOT EXISTS chunks (
          parent_id VARCHAR, chunk_index INTEGER, is_last BOOLEAN, start_path VARCHAR,
          continues_string BOOLEAN, source_file VARCHAR, doc VARIANT
        );

        %s

        COPY INTO chunks FROM @docberg_chunks
          PATTERN = '.*chunks-[0-9]+-%s[.]ndjson[.]gz'
          FILE_FORMAT = (TYPE = JSON COMPRESSION = GZIP ALLOW_DUPLICATE = TRUE)
          MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE;
        """
        .formatted(stage, runId);
  }
}
