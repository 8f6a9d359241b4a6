package io.docberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** Decodes every file under a folder, whatever its format and whether or not a table names it. */
public final class EveryFile {
  private static final HadoopParquetConfiguration PLAIN = new HadoopParquetConfiguration();

  private EveryFile() {}

  /** The files in which some text is to be found. */
  public static List<Path> holding(String text, Path folder) throws IOException {
    List<Path> holders = new ArrayList<>();
    for (Path file : OtherEngine.filesUnder(folder)) {
      if (decode(file).contains(text)) {
        holders.add(file);
      }
    }
    return holders;
  }

  /** The files and folders that have some text in their content or their name. */
  public static List<Path> holdingOrNamed(String text, Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return Stream.concat(
              holding(text, folder).stream(),
              all.filter(path -> path.getFileName().toString().contains(text)))
          .toList();
    }
  }

  public static String decode(Path file) throws IOException {
    StringBuilder text = new StringBuilder(Files.readString(file, StandardCharsets.ISO_8859_1));
    String name = file.toString();
    if (name.endsWith(".parquet")) {
      try (ParquetFileReader parquet =
          ParquetFileReader.open(
              new LocalInputFile(file), ParquetReadOptions.builder(PLAIN).build())) {
        MessageType schema = parquet.getFileMetaData().getSchema();
        for (PageReadStore pages; (pages = parquet.readNextRowGroup()) != null; ) {
          RecordReader<Group> rows =
              new ColumnIOFactory()
                  .getColumnIO(schema)
                  .getRecordReader(pages, new GroupRecordConverter(schema));
          for (long row = 0; row < pages.getRowCount(); row++) {
            text.append(rows.read());
          }
        }
      }
    } else if (name.endsWith(".avro")) {
      try (DataFileReader<Object> records =
          new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
        records.forEach(text::append);
      }
    } else if (name.endsWith(".puffin")) {
      try (PuffinReader blobs = Puffin.read(org.apache.iceberg.Files.localInput(name)).build()) {
        blobs
            .readAll(blobs.fileMetadata().blobs())
            .forEach(blob -> text.append(UTF_8.decode(blob.second())));
      }
    } else if (name.endsWith(".gz.metadata.json")) {
      try (InputStream json = new GZIPInputStream(Files.newInputStream(file))) {
        text.append(new String(json.readAllBytes(), UTF_8));
      }
    }
    return text.toString();
  }
}
