package io.docberg.source.dataset;

import io.docberg.source.SourceFile;
import java.util.List;

/**
 * The files of an export that go to one table.
 *
 * @param name lower-case letters, digits and underscores
 * @param files in natural order
 */
public record Dataset(String name, List<SourceFile> files) {}
