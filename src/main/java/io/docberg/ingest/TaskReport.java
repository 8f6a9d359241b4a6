package io.docberg.ingest;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.shape.PathKinds;
import io.docberg.source.range.ReadProof;
import io.docberg.table.io.WaitingRows;
import io.docberg.transform.Observations;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;

/**
 * What one task read and wrote.
 *
 * @param rows the rows written, which are more than the good records where those come in parts
 * @param rejectFiles scratch files of {@link TaskSink#PENDING_REJECTS}
 * @param warnings each message, with the number of times that it was given
 * @param misfits by column, the values that it could not hold
 * @param paths those of the documents, once, if they were asked for
 * @param damage why some ranges could not be read, which makes the rest worthless
 */
public record TaskReport(
    List<RangeReport> ranges,
    long rows,
    long rejected,
    long superseded,
    long filtered,
    Observations observations,
    List<WaitingRows> waiting,
    List<DataFile> dataFiles,
    List<DataFile> rejectFiles,
    List<Sample> firstRejects,
    Map<Message, Long> warnings,
    Map<String, Long> misfits,
    List<PathKinds> paths,
    List<DocbergException> damage)
    implements Serializable {

  /** One range's records, the rejects among them, and its decompressed bytes. */
  record RangeReport(long records, long rejected, long length, ReadProof proof)
      implements Serializable {}

  /** A reject to show, whose record number and offset count within its range or member. */
  record Sample(int range, String member, long record, long offset, Message reason)
      implements Serializable {}

  long records() {
    return ranges.stream().mapToLong(RangeReport::records).sum();
  }
}
