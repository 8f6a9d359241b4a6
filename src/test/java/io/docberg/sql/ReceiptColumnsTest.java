package io.docberg.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.command.Fields;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;

class ReceiptColumnsTest {
  @Test
  void oneDeclarationGivesALineAValueAndAColumnAfterTheWarnings() {
    Fields<Map<String, Long>> fields =
        new Fields<Map<String, Long>>()
            .count("kinds", Map::size)
            .line("Kinds", "${kinds} in all")
            .structure("counts", counts -> counts)
            .shownIfAny("Counts");
    Map<String, Long> receipt = Map.of("a", 2L);
    Columns columns = Columns.of("kinds", fields);

    assertThat(fields.lines(receipt))
        .isEqualTo("Kinds:         1 in all\nCounts:        {\"a\":2}");
    assertThat(fields.lines(Map.of())).isEqualTo("Kinds:         0 in all");
    assertThat(columns.schema().fieldNames()).containsExactly("kinds", "warnings", "counts");
    assertThat(columns.row(fields.values(receipt), List.of("Look.")))
        .isEqualTo(RowFactory.create(1L, "Look.", "{\"a\":2}"));
  }
}
