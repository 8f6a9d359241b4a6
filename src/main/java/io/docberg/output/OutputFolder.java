package io.docberg.output;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import io.docberg.source.Storage;
import java.io.Closeable;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * The folder that a job fills with files. New files gather in a hidden folder, which readers pass
 * over and which closing removes. The old files go only when all new ones are in place.
 */
public final class OutputFolder implements Closeable {
  private static final String STAGING_PREFIX = ".docberg-staging-";
  private static final String SUCCESS = "_SUCCESS";

  /** No table has such a file, so a folder of them is not looked for in the catalogs. */
  private static final Pattern TEXT_FILE =
      Pattern.compile(SUCCESS + "|.*\\.(json|ndjson|csv|sql|crc)(\\.gz)?");

  /** A finished file in the staging folder, and the name that it is to have. */
  public record Staged(Path path, String name) implements Serializable {}

  private final FileSystem fileSystem;
  private final Path path;
  private final Path staging;
  private final Message.Mention overwriteOption;
  private final List<FileStatus> old;
  private boolean holdsFiles;
  private boolean mayHoldDataFiles;

  /**
   * Looks at the folder, and refuses it if it may not be written.
   *
   * @param overwriteOption how the user asks for an overwrite, for messages
   */
  public OutputFolder(
      Storage storage, String location, boolean overwrite, Message.Mention overwriteOption)
      throws IOException {
    if (location.isBlank()) {
      throw DocbergException.usage("Cannot write to an empty path. Name a folder.");
    }
    this.fileSystem = storage.fileSystem(new Path(location));
    this.path = fileSystem.makeQualified(new Path(location));
    this.staging = new Path(path, STAGING_PREFIX + UUID.randomUUID());
    this.overwriteOption = overwriteOption;
    this.old = entries();
    inspect(old, overwrite);
    for (Path above = path.getParent(); holdsFiles && above != null; above = above.getParent()) {
      if (isTable(above)) {
        throw refusal(
            "it lies in the folder of an Iceberg table, whose files %s would delete. Name another folder.",
            overwriteOption);
      }
    }
  }

  private boolean isTable(Path folder) throws IOException {
    try {
      return fileSystem.listStatus(
                  new Path(folder, "metadata"), file -> file.getName().endsWith(".metadata.json"))
              .length
          > 0;
    } catch (FileNotFoundException | AccessDeniedException | AccessControlException notToBeSeen) {
      return false;
    }
  }

  private List<FileStatus> entries() throws IOException {
    try {
      if (!fileSystem.getFileStatus(path).isDirectory()) {
        throw refusal("it is a file. The result is a folder of files, so name a folder.");
      }
      return List.of(fileSystem.listStatus(path));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  private void inspect(List<FileStatus> entries, boolean overwrite) throws IOException {
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (entry.isDirectory()) {
        // What a killed job left behind is nobody's data.
        if (!name.startsWith(STAGING_PREFIX)) {
          inspect(List.of(fileSystem.listStatus(entry.getPath())), overwrite);
        }
      } else if (!overwrite) {
        throw refusal(
            "it holds files, such as %s. Name another folder, or pass %s.", name, overwriteOption);
      } else if (name.endsWith(".metadata.json")
          && entry.getPath().getParent().getName().equals("metadata")) {
        throw refusal(
            "it holds an Iceberg table, which %s would delete. Name another folder.",
            overwriteOption);
      } else {
        holdsFiles = true;
        mayHoldDataFiles |= !TEXT_FILE.matcher(name).matches();
      }
    }
  }

  /** Refuses the folder if publishing would delete one of the files that the job reads. */
  public void protectInputs(Supplier<Stream<String>> inputs) {
    if (holdsFiles
        && inputs.get().map(file -> new Path(file).getParent()).distinct().anyMatch(this::holds)) {
      throw refusal("it holds the files that are to be read. Name another folder.");
    }
  }

  /**
   * Refuses the folder if publishing would delete files of a table, such as registered ones.
   *
   * @param holders given a test of folders, names a table that has files in one that passes
   */
  public void protectTables(Function<Predicate<String>, Optional<String>> holders) {
    Optional<String> table =
        mayHoldDataFiles ? holders.apply(folder -> holds(new Path(folder))) : Optional.empty();
    if (table.isPresent()) {
      throw refusal(
          "it holds files of the table %s, which %s would delete. Name another folder.",
          table.get(), overwriteOption);
    }
  }

  private boolean holds(Path other) {
    URI file = resolved(other);
    URI folder = resolved(path);
    return Objects.equals(file.getAuthority(), folder.getAuthority())
        && (file.getPath() + "/").startsWith(folder.getPath().replaceFirst("/?$", "/"));
  }

  /** A local folder may go by several names, through symbolic links. */
  private static URI resolved(Path place) {
    URI uri = place.toUri();
    return uri.getScheme() == null || uri.getScheme().equals("file")
        ? Uncheck.get(new File(uri.getPath())::getCanonicalFile).toURI()
        : uri;
  }

  private DocbergException refusal(String format, Object... arguments) {
    return DocbergException.usage("Cannot write to %s: %s", path, Message.of(format, arguments));
  }

  /** The folder's absolute path. */
  public Path path() {
    return path;
  }

  public Path staging() {
    return staging;
  }

  /** Moves the new files in, then deletes the old. {@code _SUCCESS} is absent in between. */
  public void publish(List<Staged> files) throws IOException {
    Path success = new Path(path, SUCCESS);
    fileSystem.delete(success, false);
    // On an object store a move is a copy, which is worth overlapping.
    files.parallelStream().forEach(file -> Uncheck.accept(this::moveIn, file));
    Set<String> fresh = files.stream().map(Staged::name).collect(Collectors.toSet());
    delete(staging);
    for (FileStatus entry : old) {
      if (!fresh.contains(entry.getPath().getName())) {
        delete(entry.getPath());
      }
    }
    fileSystem.create(success).close();
  }

  private void moveIn(Staged file) throws IOException {
    Path place = new Path(path, file.name());
    delete(place);
    if (!fileSystem.rename(file.path(), place)) {
      throw new IOException("could not move " + file.name() + " into place");
    }
  }

  private void delete(Path entry) throws IOException {
    if (!fileSystem.delete(entry, true) && fileSystem.exists(entry)) {
      throw new IOException("could not delete " + entry);
    }
  }

  @Override
  public void close() throws IOException {
    fileSystem.delete(staging, true);
  }
}
