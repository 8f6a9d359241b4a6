package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.job.command.Result;
import io.docberg.job.ingest.Receipt;
import io.docberg.table.TableName;
import java.util.Map;
import java.util.Optional;

/**
 * What a load into one table came to.
 *
 * @param query a statement that shows some of the rows, if there is a table to ask
 * @param refusal why the load would fail, if this was a dry run
 */
public record LoadResult(
    Receipt receipt,
    Optional<TableName> view,
    Optional<String> query,
    Optional<DocbergException> refusal)
    implements Result {

  @Override
  public Map<String, Object> fields() {
    return receipt.fields();
  }

  @Override
  public String text() {
    return receipt.text() + view.map(name -> "\nView:          " + name).orElse("");
  }

  @Override
  public Optional<String> suggestion() {
    return query.map(LoadResult::sqlCommand);
  }

  /** A command that a shell runs as printed, whatever a name in the query holds. */
  private static String sqlCommand(String query) {
    boolean plain = query.matches("[\\w .*,:]+");
    return "sql " + (plain ? '"' + query + '"' : "'" + query.replace("'", "'\\''") + "'");
  }
}
