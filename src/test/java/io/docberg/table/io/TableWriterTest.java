package io.docberg.table.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.docberg.table.Catalogs;
import io.docberg.table.TableName;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer does the same with a thread of its own as without. */
class TableWriterTest {
  private static final int ROWS = 30_000;
  private static final int TEXT_BYTES = 1000;

  private Table table;
  private Path runFolder;

  @BeforeEach
  void createTable() {
    String name = SharedSpark.newTable();
    SharedSpark.rows(
        "CREATE TABLE "
            + name
            + " (number int, text string) USING iceberg"
            + " TBLPROPERTIES ('write.target-file-size-bytes' = '2000000')");
    table = new Catalogs(SharedSpark.session()).find(TableName.parse(name)).orElseThrow();
    runFolder = Path.of(table.location().replaceFirst("^file:", ""), "data", "run");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsOrderAndContentOfRowsWhoseBufferIsReused(boolean spareCore) throws IOException {
    List<DataFile> files;
    try (TableWriter writer = writer(spareCore)) {
      write(writer, 0, ROWS / 2);
      writer.withdraw(10);
      write(writer, ROWS / 2 - 10, ROWS);
      files = writer.finish();
    }

    List<String> read = new ArrayList<>();
    for (DataFile file : files) {
      try (CloseableIterable<InternalRow> rows =
          new TableReader(table, table.schema()).readWritten(file)) {
        rows.forEach(row -> read.add(row.getInt(0) + "=" + row.getString(1).replace("\0", "")));
      }
    }
    assertThat(read).isEqualTo(IntStream.range(0, ROWS).mapToObj(n -> n + "=" + n).toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void leavesNoFileIfClosedUnfinished(boolean spareCore) throws IOException {
    try (TableWriter writer = writer(spareCore)) {
      write(writer, 0, ROWS);
    }

    assertThat(runFolder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failsIfItsFilesCannotBeWritten(boolean spareCore) throws IOException {
    Files.createDirectories(runFolder.getParent());
    Files.createFile(runFolder);

    assertThatThrownBy(
            () -> {
              try (TableWriter writer = writer(spareCore)) {
                write(writer, 0, ROWS);
                writer.finish();
              }
            })
        .hasStackTraceContaining(runFolder.toString());
  }

  private TableWriter writer(boolean spareCore) throws IOException {
    return new TableWriter(DataFileFactory.of(table, "run"), spareCore, 1);
  }

  /** Rows with rising numbers, all in one buffer. */
  private static void write(TableWriter writer, int from, int to) throws IOException {
    byte[] text = new byte[TEXT_BYTES];
    InternalRow row = new GenericInternalRow(new Object[] {0, UTF8String.fromBytes(text)});
    for (int number = from; number < to; number++) {
      byte[] digits = Integer.toString(number).getBytes(UTF_8);
      System.arraycopy(digits, 0, text, 0, digits.length);
      row.setInt(0, number);
      writer.write(row);
    }
  }
}
