package io.docberg.layout.document;

import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import io.docberg.testing.SharedSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another engine, with no JVM and no JSON functions, on a table with columns and partitions. */
class PyIcebergIT {
  @Test
  void readsTheColumnsAndPrunesThePartitions(@TempDir Path folder) {
    if (Processes.command("python3", "-c", "import pyiceberg").run().status() != 0) {
      throw Prerequisites.missing("python3 with PyIceberg");
    }
    Loads loads = new Loads(folder);
    String record = "{'id':%d,'at':'2026-03-%dT10:00:00Z','status':'%s'}";
    loads.load(
        loads.file(
            "a.json",
            record.formatted(1, 11, "new"),
            record.formatted(2, 12, "new"),
            record.formatted(3, 13, "new")),
        "--columns=at::timestamp, status::string",
        "--partition-by=day(at)",
        "--lineage");
    loads.load(loads.file("b.json", record.formatted(2, 12, "paid")), "--action=merge");

    String out =
        Processes.command(
                "python3",
                Prerequisites.PROJECT.resolve("src/test/resources/pyiceberg/read_day.py"),
                SharedSpark.warehouse().resolve("catalog.db"),
                loads.table())
            .run()
            .succeeded()
            .out();

    assertThat(out.lines())
        .containsExactly("1 of 3 files", "[{'id': '2', 'status': 'paid', '_record_number': 1}]");
  }
}
