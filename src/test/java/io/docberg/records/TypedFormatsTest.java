package io.docberg.records;

import static io.docberg.job.load.Loads.counts;
import static io.docberg.testing.SharedSpark.column;
import static io.docberg.testing.SharedSpark.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.docberg.job.load.Loads;
import io.docberg.spark.version.SparkVersion;
import io.docberg.testing.Prerequisites;
import io.docberg.testing.Processes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Avro, and Parquet and ORC in the shapes that other programs give them. */
class TypedFormatsTest {
  private static final String SCHEMA =
      """
      {'type':'record','name':'r','fields':[
        {'name':'id','type':'long'},
        {'name':'day','type':{'type':'int','logicalType':'date'}},
        {'name':'at','type':{'type':'long','logicalType':'local-timestamp-millis'}},
        {'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':5,'scale':2}},
        {'name':'tags','type':{'type':'map','values':{'type':'array','items':'string'}}},
        {'name':'note','type':['null','string']},
        {'name':'either','type':['int','string']}]}""";
  private static final String RECORD =
      "{'id':7,'day':1,'at':1500,'price':'\\u0001\\u0000','tags':{'k':['é']},'note':null,'either':{'string':'s'}}";

  private Loads loads;

  @BeforeEach
  void start(@TempDir Path folder) {
    loads = new Loads(folder);
  }

  private static byte[] avro(String codec, String schemaText, String record) throws IOException {
    Schema schema = new Schema.Parser().parse(Loads.json(schemaText));
    Object value =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, Loads.json(record)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      file.setCodec(CodecFactory.fromString(codec)).create(schema, bytes);
      file.append(value);
      file.sync();
      file.append(value);
    }
    return bytes.toByteArray();
  }

  @Test
  void loadsAvroUnderAnyCodecAndName() throws IOException {
    for (String codec : List.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz")) {
      loads.file(codec.equals("null") ? "a.avro" : "part-" + codec, avro(codec, SCHEMA, RECORD));
    }

    assertThat(counts(loads.load(loads.folder()))).containsExactly(6, 0, 12, 12, 0, 0);
    assertThat(column("SELECT to_json(struct(*)) FROM " + loads.table()))
        .containsOnly(
            Loads.json(
                "{'id':7,'day':'1970-01-02','at':'1970-01-01T00:00:01.500','price':2.56,'tags':{'k':['é']},'either':{'member1':'s'}}"));
  }

  @Test
  void refusesAvroThatIsCutShortOrHoldsItself() throws IOException {
    byte[] whole = avro("null", SCHEMA, RECORD);
    for (int missing : new int[] {1, 16, 30, whole.length - 20}) {
      assertThat(
              loads
                  .run(loads.file("a.avro", Arrays.copyOf(whole, whole.length - missing)))
                  .exited(3)
                  .err())
          .contains("ends early");
    }
    byte[] list =
        avro(
            "null",
            "{'type':'record','name':'node','fields':[{'name':'next','type':['null','node']}]}",
            "{'next':null}");
    assertThat(loads.run(loads.file("a.avro", list)).exited(3).err()).contains("node holds itself");
    assertThat(loads.iceberg()).isEmpty();
  }

  private void python(String program) {
    Path python =
        Prerequisites.onPath("python3").orElseThrow(() -> Prerequisites.missing("python3"));
    Processes.Finished run =
        Processes.command(
                python,
                "-c",
                "import pyarrow as pa, pyarrow.parquet as pq, pyarrow.orc as orc\n" + program)
            .in(loads.folder())
            .run();
    if (run.err().contains("ModuleNotFoundError")) {
      throw Prerequisites.missing("pyarrow");
    }
    run.succeeded();
  }

  @Test
  void contentTellsParquetAndOrcWhereverTheyLie() throws IOException {
    python(
        """
        import gzip, os, tarfile
        rows = pa.table({'n': [1, 2], 'x': [0.5, None]})
        os.mkdir('in')
        pq.write_table(rows, 'in/000000_0', row_group_size=1)
        orc.write_table(rows, 'in/000001_0')
        pq.write_table(rows, 'in/split.parquet', use_dictionary=False, use_byte_stream_split=['x'])
        pq.write_table(rows, 'integers.parquet', use_dictionary=False, use_byte_stream_split=True)
        pq.write_table(rows, 'in/plain.parquet.gzip', compression='gzip')
        open('in/wrapped.parquet.gz', 'wb').write(gzip.compress(open('in/000000_0', 'rb').read()))
        with tarfile.open('in/both.tar.gz', 'w:gz') as tar:
            tar.add('in/000000_0')
            tar.add('in/000001_0')
        pq.write_table(rows, 'brotli.parquet', compression='brotli')
        """);

    loads.load(loads.folder().resolve("in"), "--split-size", 200);

    assertThat(rows("SELECT n, x, count(*) FROM " + loads.table() + " GROUP BY ALL ORDER BY n"))
        .containsExactly(List.of("1", "0.5", "7"), List.of("2", "null", "7"));
    assertThat(loads.run(loads.folder().resolve("brotli.parquet")).exited(3).err())
        .contains("compressed with Brotli");
    Path integers = loads.folder().resolve("integers.parquet");
    if (SparkVersion.BUILT == SparkVersion.V3_5) {
      assertThat(loads.run(integers).exited(3).err()).contains("BYTE_STREAM_SPLIT");
    } else {
      loads.load(integers);
      assertThat(rows("SELECT sum(n) FROM " + loads.table())).containsExactly(List.of("24"));
    }
  }

  @Test
  void readsParquetDecimalsThatAreByteArrays() throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required binary d (DECIMAL(9,2)); required binary wide (DECIMAL(30,2)); }");
    Path file = loads.folder().resolve("a.parquet");
    Binary value = Binary.fromConstantByteArray(BigInteger.valueOf(-12345).toByteArray());
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file.toUri()))
            .withType(schema)
            .build()) {
      writer.write(new SimpleGroup(schema).append("d", value).append("wide", value));
    }

    loads.load(file);

    assertThat(rows("SELECT * FROM " + loads.table()))
        .containsExactly(List.of("-123.45", "-123.45"));
  }
}
