package io.docberg.job.register;

import io.docberg.source.S3Access;
import io.docberg.table.TableName;
import java.util.Optional;

/**
 * Which Parquet files a table is to adopt.
 *
 * @param path a file, a folder or a glob
 * @param s3 serves to list the files; the table reads them with its own access
 * @param branch the Iceberg branch to commit to, in place of main
 */
public record RegisterRequest(String path, TableName table, S3Access s3, Optional<String> branch) {
  public RegisterRequest(String path, TableName table, S3Access s3) {
    this(path, table, s3, Optional.empty());
  }
}
