package io.docberg.job.load;

import io.docberg.error.DocbergException;
import io.docberg.job.load.DatasetOptions.DatasetEntry;
import io.docberg.layout.document.DocumentTable;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Compares an export's datasets with the entries of its options file, so that none is loaded
 * without its masks only because it came under another name.
 */
final class DatasetNameCheck {
  /** A name that is this near to another is probably a slip. */
  private static final int SLIP_DISTANCE = 2;

  private final List<DatasetEntry> entries;
  private final List<DatasetEntry> unmatched;
  private final Set<String> tables;

  /**
   * Prepares the check of one listing.
   *
   * @param found the datasets that are there, or whose files are being written
   * @param tables gives the datasets that have a table
   */
  DatasetNameCheck(DatasetOptions options, Collection<String> found, Supplier<Set<String>> tables) {
    this.entries = options.entries();
    this.unmatched =
        entries.stream().filter(entry -> found.stream().noneMatch(entry::matches)).toList();
    this.tables = entries.stream().anyMatch(DatasetEntry::hasMasks) ? tables.get() : Set.of();
  }

  /** The names of the entries that match no dataset. */
  List<String> unmatched() {
    return unmatched.stream().map(DatasetEntry::name).sorted().toList();
  }

  /** The refusal of the whole load, if an entry is this dataset's name misspelt. */
  Optional<DocbergException> misspelling(String dataset) {
    return unmatched.stream()
        .filter(
            entry ->
                !entry.isGlob() && isSlip(entry.name(), dataset) && !isToldFrom(entry, dataset))
        .findFirst()
        .map(
            entry ->
                DocbergException.usage(
                    "Cannot use the options for %1$s: there is no such dataset. Did you mean %2$s? If not, list %2$s under datasets too.",
                    entry.name(), dataset));
  }

  /** The refusal of a new dataset that an entry with masks may be meant for. */
  Optional<DocbergException> missedMasks(String dataset) {
    return entries.stream()
        .filter(entry -> entry.hasMasks() && !entry.matches(dataset) && !tables.contains(dataset))
        .filter(
            entry -> isUnused(entry) || withoutDigits(entry.name()).equals(withoutDigits(dataset)))
        .filter(entry -> !isToldFrom(entry, dataset))
        .findFirst()
        .map(
            entry ->
                DocbergException.usage(
                    "Cannot load the new dataset %1$s: the masks for %2$s may be meant for it. If they are, change %2$s under datasets to a name or glob that matches %1$s. If not, list %1$s there too.",
                    dataset, entry.name()));
  }

  private boolean isUnused(DatasetEntry entry) {
    return unmatched.contains(entry) && tables.stream().noneMatch(entry::matches);
  }

  /** A glob that matches both names, such as {@code *}, does not say that they are two datasets. */
  private boolean isToldFrom(DatasetEntry entry, String dataset) {
    return entries.stream().anyMatch(own -> own.matches(dataset) && !own.matches(entry.name()));
  }

  private static boolean isSlip(String entry, String dataset) {
    String plain = entry.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "_");
    return dataset.endsWith("_" + plain)
        || plain.equals(dataset + DocumentTable.RAW_SUFFIX)
        || LevenshteinDistance.getDefaultInstance().apply(dataset, plain) <= SLIP_DISTANCE;
  }

  /** What stays the same when a name gains a date or a number. */
  private static String withoutDigits(String name) {
    return name.replaceAll("[\\d_]", "");
  }
}
