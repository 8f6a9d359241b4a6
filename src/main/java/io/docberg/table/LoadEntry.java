package io.docberg.table;

import java.util.List;
import java.util.Map;

/**
 * One load in a table's ledger. The components' names are part of the stored format.
 *
 * @param time when it was committed, as an ISO instant
 * @param restarts whether no row of an earlier load was left after it
 * @param files the files that it loaded and that the ledger lacked in that version
 */
public record LoadEntry(
    String time, Map<String, Object> receipt, boolean restarts, List<LoadedFile> files) {}
