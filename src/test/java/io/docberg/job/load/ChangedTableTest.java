package io.docberg.job.load;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.testing.Cli;
import io.docberg.testing.OtherEngine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that users have altered or renamed, and sources whose names a table cannot have. */
class ChangedTableTest {
  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  @Test
  void aDocumentTableWithAnAddedColumnIsStillOne() {
    loads.load(loads.file("a.json", "{'id':1}"));
    rows("ALTER TABLE " + loads.table() + " ADD COLUMN note string FIRST");

    loads.load(loads.file("b.json", "{'id':2,'note':'x'}"), "--add-columns");
    loads.load(loads.file("c.json", "{'id':1,'v':2}"), "--action=merge", "--order-by=v");

    assertThat(loads.docs()).containsExactly("{'id':1,'v':2}", "{'id':2,'note':'x'}");
    assertThat(column("SELECT note FROM " + loads.view())).containsExactly("null", "null");
    Cli.run("profile", "--table", loads.table()).succeeded();

    rows("ALTER TABLE " + loads.table() + " RENAME COLUMN doc TO body");
    assertThat(loads.run(loads.file("d.json", "{'id':3}"), "--add-columns").exited(2).err())
        .contains("id and doc");
  }

  @Test
  @Tag("variant")
  void aViewDoesNotTakeTheFolderOfARenamedTable() {
    new Loads(loads.folder(), loads.view()).load(loads.file("a.json", "{'id':1}"));
    rows("ALTER TABLE %s RENAME TO %s".formatted(loads.view(), loads.table()));

    assertThat(counts(loads.load(loads.folder()))).startsWith(0, 1);
    OtherEngine.deleteUnnamedFiles(loads.iceberg().orElseThrow());

    assertThat(column("SELECT doc:id::int FROM " + loads.view())).containsExactly("1");
  }

  @Test
  void columnsThatIcebergReservesGetOtherNames() {
    String header = "_file,_deleted,_deleted_,_pos,_partition,_spec_id";
    Cli first = loads.run(loads.file("a.csv", header, "a,true,x,1,p,1", "b,true,x,2,p,1"));
    assertThat(first.succeeded().err())
        .contains("_file is named _file_", "_deleted is named _deleted__");

    loads.load(
        loads.file("b.csv", header + ",_row_id", "b,false,y,3,q,2,r"),
        "--action=merge",
        "--id-columns=_file",
        "--add-columns");

    assertThat(rows("SELECT * FROM " + loads.table() + " ORDER BY 1"))
        .containsExactly(
            List.of("a", "true", "x", "1", "p", "1", "null"),
            List.of("b", "false", "y", "3", "q", "2", "r"));
  }
}
