package io.docberg.sql;

import io.docberg.sql.path.FastPaths;
import io.docberg.sql.path.PathsOnText;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Adds PROC, COPY INTO, REGISTER FILES INTO, {@code ::varchar} and fast paths to Spark SQL. Name it
 * in {@code spark.sql.extensions}, before or after Iceberg's own extension.
 */
public final class DocbergExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectParser(DocbergParser::new);
    // The rules for hints are the only ones that run before Spark looks for a file.
    extensions.injectHintResolutionRule(ViewsBeforeFiles::new);
    // The parser does this too, but for the statements of a script.
    extensions.injectHintResolutionRule(session -> new ColonPaths());
    extensions.injectResolutionRule(session -> new PathsOnText());
    extensions.injectPostHocResolutionRule(session -> new ThriftResults());
    extensions.injectPreCBORule(session -> new FastPaths());
    return BoxedUnit.UNIT;
  }
}
