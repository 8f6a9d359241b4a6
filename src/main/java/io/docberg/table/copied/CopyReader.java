package io.docberg.table.copied;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Answers for each file of one local warehouse with its copy in another.
 *
 * @param from the first, spelled {@code file:/path} as manifests spell it
 */
record CopyReader(FileIO io, String from, String to) implements FileIO {
  @Override
  public InputFile newInputFile(String location) {
    InputFile copy =
        io.newInputFile(
            location.startsWith(from + "/") ? to + location.substring(from.length()) : location);
    if (!location.endsWith(".metadata.json") || !copy.exists()) {
      return new Renamed(location, copy);
    }
    // Metadata files also have the spelling file:///path, and Iceberg replaces just one prefix.
    String json = TableMetadataParser.toJson(TableMetadataParser.read(copy));
    byte[] respelled = json.replace("\"file:///", "\"file:/").getBytes(UTF_8);
    return new InMemoryInputFile(
        location,
        location.endsWith(".gz.metadata.json")
            ? Uncheck.apply(CopyReader::gzip, respelled)
            : respelled);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return io.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    throw new UnsupportedOperationException("Adopting deletes nothing");
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(stored)) {
      gzip.write(content);
    }
    return stored.toByteArray();
  }

  private record Renamed(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }
}
