package io.docberg.table;

import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.stream.Streams;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.LocationUtil;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.http.HttpStatusCode;

/** Folders, as far as a table's {@link FileIO} has them. */
public final class Folders {
  private Folders() {}

  /** The files at any depth of a folder, which need not exist. */
  public static List<FileInfo> list(FileIO io, String folder) {
    return files(io, folder).toList();
  }

  public static void delete(FileIO io, String folder) {
    if (io instanceof SupportsPrefixOperations prefixes) {
      prefixes.deletePrefix(folder);
    }
  }

  /**
   * Whether a table or view lives in or below a folder, or did. One that was renamed or dropped
   * keeps its files there, and the orphan removal of either of two would delete the other's. A
   * catalog that hands out keys for one table's folder alone keeps folders apart by itself.
   */
  public static boolean isTaken(FileIO io, String folder) {
    if (io instanceof SupportsStorageCredentials vended
        && !vended.credentials().isEmpty()
        && vended.credentials().stream()
            .noneMatch(keys -> (folder + "/").startsWith(keys.prefix()))) {
      return false;
    }
    try {
      return files(io, folder + "/").anyMatch(file -> file.location().endsWith(".metadata.json"));
    } catch (SdkServiceException e) {
      if (e.statusCode() == HttpStatusCode.FORBIDDEN) {
        return false;
      }
      throw e;
    }
  }

  /** The folder in which a table's data files are written. */
  public static String ofData(Table table) {
    return LocationUtil.stripTrailingSlash(
        table
            .properties()
            .getOrDefault(TableProperties.WRITE_DATA_LOCATION, table.location() + "/data"));
  }

  /** A folder beside one that is taken. */
  public static String beside(String folder) {
    return folder + "-" + UUID.randomUUID().toString().substring(0, 8);
  }

  /** A location without its scheme, which writers spell differently: s3 and s3a, file and none. */
  public static String placeOf(String location) {
    URI uri = new org.apache.hadoop.fs.Path(location).toUri();
    return Objects.toString(uri.getAuthority(), "") + uri.getPath();
  }

  public static boolean isLocal(String location) {
    return location.startsWith("file:") || location.startsWith("/");
  }

  public static String parentOf(String location) {
    return location.substring(0, location.lastIndexOf('/'));
  }

  public static String nameOf(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  private static Stream<FileInfo> files(FileIO io, String folder) {
    try {
      if (io instanceof SupportsPrefixOperations prefixes) {
        return Streams.of(prefixes.listPrefix(folder).iterator());
      }
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof FileNotFoundException)) {
        throw e;
      }
    }
    return Stream.empty();
  }
}
