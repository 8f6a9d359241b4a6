package io.docberg.ingest.read;

import java.io.Serializable;

/**
 * Where a record is in its source.
 *
 * @param range the range's index in the read
 * @param member of an archive, or empty
 * @param number from 1, within the range or the member
 */
public record RecordPosition(int range, String member, long number) implements Serializable {}
