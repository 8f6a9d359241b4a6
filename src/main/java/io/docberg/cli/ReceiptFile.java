package io.docberg.cli;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Arguments;
import io.docberg.job.command.Result;
import io.docberg.job.command.ResultJson;
import io.docberg.job.command.StorageOptions;
import io.docberg.source.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A file on any Hadoop file system that takes each result of a command as a line of JSON. */
final class ReceiptFile implements Consumer<Result>, AutoCloseable {
  private final String location;
  private final Storage storage;
  private final OutputStream file;

  /** Opens the file with the command's S3 access, before the job, so a bad path costs no work. */
  ReceiptFile(String location, Configuration hadoop, Arguments arguments) {
    this.location = location;
    this.storage = new Storage(hadoop, StorageOptions.from(arguments));
    try {
      Path path = new Path(location);
      this.file = storage.fileSystem(path).create(path, true);
    } catch (IOException | RuntimeException e) {
      storage.close();
      throw failure(e);
    }
  }

  @Override
  public synchronized void accept(Result result) {
    if (!result.fields().isEmpty()) {
      try {
        file.write((ResultJson.of(result.fields()) + "\n").getBytes(StandardCharsets.UTF_8));
        file.flush();
      } catch (IOException e) {
        throw failure(e);
      }
    }
  }

  @Override
  public synchronized void close() {
    try (storage) {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private DocbergException failure(Exception cause) {
    return DocbergException.explain("write the receipt " + location, cause);
  }
}
