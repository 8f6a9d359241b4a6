package io.docberg.job.join;

import io.docberg.job.command.DeclaredResult;
import io.docberg.job.command.Fields;

/** What a join read and wrote. */
public record JoinReceipt(
    String path,
    long chunksRead,
    long documentsWritten,
    long filesWritten,
    long bytesWritten,
    double seconds)
    implements DeclaredResult {
  public static final Fields<JoinReceipt> FIELDS =
      new Fields<JoinReceipt>()
          .text("path", JoinReceipt::path)
          .shown("Folder")
          .count("chunks_read", JoinReceipt::chunksRead)
          .shown("Chunks read")
          .count("documents_written", JoinReceipt::documentsWritten)
          .shown("Documents")
          .count("files_written", JoinReceipt::filesWritten)
          .count("bytes_written", JoinReceipt::bytesWritten)
          .line("Files", "${files_written}, with ${bytes_written} bytes")
          .seconds(JoinReceipt::seconds);
}
