package io.docberg.records.csv;

import static io.docberg.error.Message.option;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.json.InvalidRecord;
import io.docberg.json.frame.RecordCursor;
import io.docberg.json.frame.TextInput;
import io.docberg.source.archive.Spool;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** Reads one CSV file: finds its delimiter and its header, then checks each record against them. */
public final class CsvReader implements RecordCursor<CsvScanner> {
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("\"?sep=([\\t -~])\"?(?:\r\n|\r|\n)", Pattern.CASE_INSENSITIVE);
  private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\uFEFF]+|[\\h\\v]+$");
  private static final Message ENCODING_REMEDY =
      Message.of("name the file's encoding, as in %s", option("encoding", "windows-1252"));

  private final String file;
  private final int maxRecordBytes;

  /** The length of the byte order mark, which offsets count. */
  private final int markLength;

  private final CsvScanner scanner;
  private final byte[] head;
  private final Spool spool = new Spool();
  private final long firstRecordAt;
  private int titleRows;
  private List<String> names = List.of();
  private int headerFields;
  private boolean quotedHeader;
  private long recordNumber;

  /**
   * Reads up to the end of the header.
   *
   * @param input which the caller closes
   * @param file the file's name, for messages
   */
  public CsvReader(TextInput input, String file, CsvDialect dialect, int maxRecordBytes)
      throws IOException {
    this.file = file;
    this.maxRecordBytes = maxRecordBytes;
    InputStream text = input.utf8();
    head = text.readNBytes(CsvSample.BYTES);
    Matcher separatorLine =
        SEPARATOR_LINE.matcher(
            new String(head, 0, Math.min(head.length, 16), StandardCharsets.ISO_8859_1));
    boolean declared = separatorLine.lookingAt();
    int from = declared ? separatorLine.end() : 0;
    int skipRows = Objects.requireNonNullElse(dialect.skipRows(), 0);
    Optional<Character> delimiter =
        Optional.ofNullable(dialect.delimiter())
            .or(() -> declared ? Optional.of(separatorLine.group(1).charAt(0)) : Optional.empty());
    CsvSample sample =
        delimiter.isPresent()
            ? CsvSample.of(head, from, (byte) delimiter.get().charValue(), skipRows)
            : CsvSample.detect(head, from, skipRows);

    InputStream whole = new SequenceInputStream(new ByteArrayInputStream(head), text);
    scanner = new CsvScanner(whole, sample.delimiter(), maxRecordBytes);
    markLength = input.offset();
    if (dialect.skipRows() == null) {
      titleRows = sample.certainTitleRows();
      refuseTitleRows(titleRows == 0 ? sample.titleRows() : OptionalInt.empty());
    }
    readHeader(skipRows + titleRows + (declared ? 1 : 0), skipRows > 0);
    firstRecordAt = scanner.nextOffset();
  }

  /** The line on the rows above the header, if they were passed over unasked. */
  public Optional<Message> note() {
    return titleRows == 0
        ? Optional.empty()
        : Optional.of(
            Message.of(
                "Took row %d as the header, and passed over what is above it. %s starts at the first row.",
                titleRows + 1, option("skip-rows", 0)));
  }

  boolean isCommaSeparated() {
    return scanner.delimiter() == ',';
  }

  /** Whether a field near the start of the file can hold a comma. */
  boolean headMayHoldCommas() {
    return ArrayUtils.contains(head, (byte) (isCommaSeparated() ? '"' : ','));
  }

  /** Shows the sound records near the start of the file. */
  void lookAtHead(Consumer<CsvScanner> viewer) throws IOException {
    int end =
        head.length < CsvSample.BYTES ? head.length : ArrayUtils.lastIndexOf(head, (byte) '\n');
    if (firstRecordAt < end) {
      lookAt(
          new ByteArrayInputStream(head, (int) firstRecordAt, end - (int) firstRecordAt), viewer);
    }
  }

  /** Shows the sound records from the current one to the last, and stays at the current one. */
  void lookAhead(Consumer<CsvScanner> viewer) throws IOException {
    lookAt(scanner.fork(spool), viewer);
  }

  private void lookAt(InputStream text, Consumer<CsvScanner> viewer) throws IOException {
    CsvScanner other = scanner.alike(text);
    try {
      while (other.next()) {
        if (fault(other).isEmpty()) {
          viewer.accept(other);
        }
      }
    } catch (CsvScanner.RecordTooLong ignored) {
      // The reading itself will come to that record, and can say where it is.
    }
  }

  @Override
  public void close() {
    spool.close();
  }

  private void refuseTitleRows(OptionalInt titleRows) {
    if (titleRows.isPresent()) {
      throw failure(
          "the first row has fewer names than the rows below have values, and row %d looks like"
              + " the header. Pass %s to start there, or %s if the first"
              + " row is the header.",
          titleRows.getAsInt() + 1,
          option("skip-rows", titleRows.getAsInt()),
          option("skip-rows", 0));
    }
  }

  private void readHeader(int rowsAbove, boolean skipsAsAsked) throws IOException {
    int skipped = 0;
    do {
      if (!scan()) {
        if (skipsAsAsked && skipped > 0) {
          throw failure("no header follows the skipped rows. Lower %s.", option("skip-rows"));
        }
        return;
      }
    } while (skipped++ < rowsAbove || (scanner.fault().isEmpty() && scanner.filledCount() == 0));

    if (scanner.fault().isPresent()) {
      throw failure(
          "in the header, %s. Check %s and %s.",
          scanner.fault().get(), option("delimiter"), option("skip-rows"));
    }
    List<String> padded =
        IntStream.range(0, scanner.filledCount()).mapToObj(scanner::text).toList();
    if (!scanner.isUtf8() || padded.stream().anyMatch(name -> name.indexOf('\0') >= 0)) {
      throw failure("the header is not UTF-8 text. If the file is CSV, %s.", ENCODING_REMEDY);
    }
    headerFields = scanner.fieldCount();
    quotedHeader = scanner.isAllQuoted();
    boolean spaced =
        padded.size() > 1
            && IntStream.range(1, padded.size())
                .allMatch(field -> !scanner.isQuoted(field) && padded.get(field).startsWith(" "));
    if (spaced) {
      scanner.skipSpaceAfterDelimiter();
    }
    names = padded.stream().map(name -> columnName(name, spaced)).toList();
    refuseRepeatedNames();
  }

  private static String columnName(String padded, boolean spaced) {
    String name = PADDING.matcher(padded).replaceAll("");
    boolean stillQuoted =
        spaced && name.length() > 1 && name.startsWith("\"") && name.endsWith("\"");
    return stillQuoted ? name.substring(1, name.length() - 1) : name;
  }

  private void refuseRepeatedNames() {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!name.isEmpty() && !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw failure(
            "the header has the name '%s' twice. Rename one, or pass %s if the header is lower.",
            name, option("skip-rows"));
      }
    }
  }

  /** The header's names, without padding. One is empty where the header has a gap. */
  public List<String> names() {
    return names;
  }

  /** The name of a column, which is {@code column_3} if the header leaves the third out. */
  public String name(int field) {
    return names.get(field).isEmpty() ? "column_" + (field + 1) : names.get(field);
  }

  /** Moves to the next record, past empty rows; false at the end of the file. */
  @Override
  public boolean next() throws IOException {
    while (scan()) {
      if (!isEmptyRow()) {
        recordNumber++;
        return true;
      }
    }
    return false;
  }

  /**
   * Spreadsheets save an empty row as bare delimiters. They never quote a whole header, so under
   * such a header the same line is a row of nulls.
   */
  private boolean isEmptyRow() {
    if (scanner.fault().isPresent() || scanner.filledCount() > 0) {
      return false;
    }
    return scanner.fieldCount() != headerFields
        || (!quotedHeader && IntStream.range(0, headerFields).noneMatch(scanner::isQuoted));
  }

  private boolean scan() throws IOException {
    try {
      return scanner.next();
    } catch (CsvScanner.RecordTooLong e) {
      throw failure(
          "the record at byte %,d is longer than %,d bytes. Look there for a quote that is"
              + " never closed, or raise %s.",
          scanner.offset(), maxRecordBytes, option("max-document-size"));
    }
  }

  /** The current record, which has a field for each name. */
  @Override
  public CsvScanner record() throws InvalidRecord {
    Optional<Message> fault = fault(scanner);
    if (fault.isPresent()) {
      throw new InvalidRecord(fault.get());
    }
    return scanner;
  }

  @Override
  public long offset() {
    return markLength + scanner.offset();
  }

  @Override
  public byte[] raw() {
    return scanner.raw();
  }

  /** The fields of whichever record is current, unchecked. */
  CsvScanner fields() {
    return scanner;
  }

  /** The current record's number, from 1. The header and empty rows are not records. */
  public long recordNumber() {
    return recordNumber;
  }

  /** Why a record cannot be read, if it cannot. */
  private Optional<Message> fault(CsvScanner record) {
    if (record.fault().isPresent()) {
      return record.fault().map(Message::of);
    }
    int fields = record.fieldCount();
    if (fields < names.size() || (fields > names.size() && record.filledCount() > names.size())) {
      int count = fields < names.size() ? fields : record.filledCount();
      return Optional.of(
          Message.of(
              "the record has %d %s, but the header has %d",
              count, count == 1 ? "field" : "fields", names.size()));
    }
    if (!record.isUtf8()) {
      return Optional.of(Message.of("the record is not UTF-8; %s", ENCODING_REMEDY));
    }
    return repeatsHeader(record)
        ? Optional.of(Message.of("the record repeats the header"))
        : Optional.empty();
  }

  /**
   * As happens when files are joined end to end; taken as data, it would make every column text.
   */
  private boolean repeatsHeader(CsvScanner record) {
    String first = names.get(0);
    if (names.size() == 1 || record.to(0) - record.from(0) != first.length()) {
      return false;
    }
    for (int field = 0; field < names.size(); field++) {
      if (!record.text(field).strip().equals(names.get(field))) {
        return false;
      }
    }
    return true;
  }

  private DocbergException failure(String format, Object... arguments) {
    return DocbergException.data("Cannot load %s: %s", file, Message.of(format, arguments))
        .withDamagedFile(file);
  }
}
