package io.docberg.layout.typed;

import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Cli;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvFormsTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  private List<String> types() {
    return loads.iceberg().orElseThrow().schema().columns().stream()
        .map(column -> column.type().toString())
        .toList();
  }

  private List<String> values() {
    return rows("SELECT * FROM " + loads.table() + " ORDER BY 1").stream()
        .map(row -> String.join(" ", row))
        .toList();
  }

  @Test
  void filesInAnyFormThatTheirValuesSettleGiveTheSameRows() {
    loads.file("clean.csv", "n,day,amount", "1,2024-02-01,1234", "2,2024-03-14,1087.25");
    loads.file("british.csv", "n,day,amount", "1,01/02/2024,'1,234'", "2,14/03/2024,'1,087.25'");
    loads.file(
        "american.csv",
        "Sales report",
        "",
        "n,day,amount",
        "1,2/1/2024,'1,234'",
        "2,3/14/2024,1087.25");
    loads.file("german.csv", "n;day;amount", "1;01.02.2024;1.234", "2;14.03.2024;1087,25");
    loads.file(
        "named.csv",
        "# made by hand, in 2024, at night",
        "n,day,amount",
        "1,1 February 2024,1234",
        "2,14 Mar 2024,1087.25");
    loads.file("comma.csv", "n,day,amount", "1,'Feb 1, 2024',1234", "2,'MAR 14, 2024',1087.25");

    Cli first = loads.run(loads.folder()).succeeded();
    loads.load(loads.folder(), "--files", "all");

    assertThat(types()).containsExactly("long", "date", "double");
    assertThat(values()).hasSize(24).containsOnly("1 2024-02-01 1234.0", "2 2024-03-14 1087.25");
    assertThat(first.err())
        .contains(
            "column day as dates like dd/MM/yyyy",
            "like MM/dd/yyyy",
            "like dd.MM.yyyy",
            "like dd MMM yyyy",
            "column amount as numbers like 1.234,5",
            "like 1,234.5",
            "Took row 3 as the header",
            "Took row 2");
  }

  @Test
  void theValueThatSettlesAFormMayComeLastAndFromAPipe() {
    String text =
        "at,other\n" + "01/02/2024 5:06 PM,03/04/2024\n".repeat(20_000) + "13/02/2024 17:06:07,\n";
    InputStream original = System.in;
    try {
      System.setIn(new ByteArrayInputStream(text.getBytes(UTF_8)));
      loads.load("-", "--file-format", "csv");
    } finally {
      System.setIn(original);
    }

    assertThat(
            rows(
                "SELECT string(at), string(other), count(*) FROM "
                    + loads.table()
                    + " GROUP BY ALL ORDER BY 1"))
        .containsExactly(
            List.of("2024-02-01 17:06:00", "2024-04-03", "20000"),
            List.of("2024-02-13 17:06:07", "null", "1"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "01/02/2024|03/04/2024|--date-format",
        "14/03/2024|03/14/2024|--date-format",
        "14/03/24|15/03/24|--date-format",
        "1,234|5,678|--decimal-comma",
        "87,25|2.5|--decimal-comma"
      })
  void refusesWhatStaysAmbiguous(String first, String second, String option) {
    assertThat(loads.run(loads.file("a.csv", "n;v", "1;" + first, "2;" + second)).exited(3).err())
        .contains("column v", option);
  }

  @Test
  void anExistingTableKeepsItsTypes() {
    rows(
        "CREATE TABLE "
            + loads.table()
            + " (weight double, list string, day string) USING iceberg");

    assertThat(
            loads
                .run(loads.file("a.csv", "weight;list;day", "1.234;1,5;14/03/2024"))
                .succeeded()
                .err())
        .isEmpty();
    assertThat(values()).containsExactly("1.234 1,5 14/03/2024");
    assertThat(
            loads
                .run(loads.file("b.csv", "weight,extra", "1,2"), "--add-columns")
                .succeeded()
                .err())
        .contains("adds the column extra (long)");
  }

  @Test
  void warnsOfTheValueThatMakesAColumnText() {
    Path file =
        loads.file(
            "a.csv",
            "id,price,ratio,zip,name",
            "1,n/a,0.5,02134,7",
            "2,3,#DIV/0!,n/a,Ann",
            "3,4,0.25,10001,Bo",
            "Total,7,1,10002,Cy");

    assertThat(loads.run(file).succeeded().err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("Column id", "Total", "record 4"),
            line -> assertThat(line).contains("Column price", "n/a", "record 1"),
            line -> assertThat(line).contains("Column ratio", "#DIV/0!"));
  }

  @Test
  void neverTakesARowOfDataForTheHeader() {
    assertThat(
            loads
                .run(loads.file("a.csv", "name", "Smith,Ann", "Jones,Bo", "Lee,Cy"))
                .exited(3)
                .err())
        .contains("--skip-rows");
  }
}
