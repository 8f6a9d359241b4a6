package io.docberg.ingest;

import io.docberg.source.SourceFile;
import io.docberg.table.TableName;
import java.util.List;

/**
 * A table, and the files that are to go into it.
 *
 * @param skippedBefore how many more files the source has, which the caller knows to be done with
 */
public record LoadTarget(TableName table, List<SourceFile> files, long skippedBefore) {}
