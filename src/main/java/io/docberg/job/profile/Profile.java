package io.docberg.job.profile;

import io.docberg.error.DocbergException;
import io.docberg.job.command.JobContext;
import io.docberg.json.shape.PathProfile;
import io.docberg.layout.flat.SourceTable;
import io.docberg.table.TableName;
import java.util.List;

/** Tells what a table of documents or chunks holds, from all of its rows. */
public final class Profile {
  private Profile() {}

  /** Every path down to the depth, each before those below it. */
  public static List<PathProfile> run(JobContext context, TableName table, int maxDepth) {
    try {
      return PathProfile.of(SourceTable.open(context.spark(), table).portions().shape(maxDepth));
    } catch (RuntimeException e) {
      throw DocbergException.explain("profile " + table, e);
    }
  }
}
