package io.docberg.source.range;

import io.docberg.source.FileFormat;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.archive.Unpacked;
import io.docberg.source.archive.UnsupportedFormats;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A range while a task reads it. It has one member, the file or its piece, unless the file is an
 * archive. What is asked of it is asked of the member that {@link #nextMember} last moved to.
 */
public final class OpenRange implements Closeable {
  private final FileRange range;
  private final Storage storage;
  private final RangeInput input;
  private @Nullable Unpacked member;
  private @Nullable BoundedInputStream content;
  private @Nullable File copy;

  /**
   * Where a library can read a member by position.
   *
   * @param name the member, for messages
   * @param end exclusive; with {@code start}, the bytes that this range answers for
   */
  public record Seekable(
      String name, FileSystem fileSystem, Path path, long size, long start, long end) {}

  /** Prepares to read; {@code storedBytesRead} hears of each further run of stored bytes. */
  public OpenRange(FileRange range, Storage storage, LongConsumer storedBytesRead) {
    this.range = range;
    this.storage = storage;
    this.input = range.open(storage, storedBytesRead);
  }

  public FileRange range() {
    return range;
  }

  /** Moves to the next member, and gives false if there is none. */
  public boolean nextMember() throws IOException {
    deleteCopy();
    member = input.nextMember().orElse(null);
    if (member != null) {
      content = BoundedInputStream.builder().setInputStream(member.content()).get();
    }
    return member != null;
  }

  /** The member's path in its archive, or empty if the file is no archive. */
  public String member() {
    return current().name();
  }

  /** The file's URI, and for an archive {@code !/} and the member's path. */
  public String origin() {
    return Unpacked.within(range.file().uri(), member());
  }

  /** The same as messages name it. */
  public String displayName() {
    return Unpacked.within(range.file().displayName(), member());
  }

  /** The URI that the member would have if each archive were unpacked where it lies. */
  public String unpackedUri() {
    return MemberPaths.unpacked(range.file(), member());
  }

  /** The format that the user forced, else the one that the content or the name tells. */
  public FileFormat format() {
    return current().format();
  }

  /** The decompressed bytes, which need not be closed. */
  public InputStream content() {
    return Objects.requireNonNull(content);
  }

  /** The same, unless they are clearly no text: then the file is damaged. */
  public InputStream text(Optional<Charset> encoding) {
    UnsupportedFormats.requireText(displayName(), current().head(), encoding);
    return content();
  }

  /** The file itself, or else a temporary copy of the member, under a name of our own choosing. */
  public Seekable seekable() throws IOException {
    SourceFile file = range.file();
    if (current().isStored()) {
      return new Seekable(
          displayName(),
          storage.fileSystem(file.path()),
          file.path(),
          file.size(),
          range.start(),
          range.start() + range.length());
    }
    if (copy == null) {
      copy = Files.createTempFile("docberg-member", null).toFile();
      FileUtils.copyToFile(content(), copy);
    }
    Path path = new Path(copy.toURI());
    return new Seekable(
        displayName(), storage.fileSystem(path), path, copy.length(), 0, copy.length());
  }

  /** The decompressed bytes that have been read of the last member. */
  public long length() {
    return content == null ? 0 : content.getCount();
  }

  /** Once every member is read, the line on those that were left out, if any were. */
  public Optional<String> leftOut() {
    return input.leftOut();
  }

  /** Checks that the file is whole and unchanged, as far as this range can tell. */
  public ReadProof finish() throws IOException {
    return input.proof();
  }

  @Override
  public void close() throws IOException {
    try (input) {
      deleteCopy();
    }
  }

  private Unpacked current() {
    return Objects.requireNonNull(member);
  }

  private void deleteCopy() throws IOException {
    if (copy != null) {
      Files.deleteIfExists(copy.toPath());
      copy = null;
    }
  }
}
