package io.docberg.records.csv;

import java.util.Optional;

/**
 * What the user said about how a CSV file is laid out.
 *
 * @param delimiter an ASCII character; if absent, it is told from the file
 * @param skipRows the number of rows above the header, blank ones included; if absent there are
 *     none, and a file that seems to have some is refused
 */
public record CsvLayout(
    Optional<Character> delimiter, Optional<Integer> skipRows, int maxRecordBytes) {}
