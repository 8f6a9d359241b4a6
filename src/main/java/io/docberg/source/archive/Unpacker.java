package io.docberg.source.archive;

import io.docberg.error.DocbergException;
import io.docberg.source.FileFormat;
import io.docberg.source.FileHeader;
import io.docberg.source.FileName;
import io.docberg.source.SourceFile;
import io.docberg.source.codec.Codec;
import io.docberg.source.codec.Layer;
import io.docberg.source.codec.ReadAhead;
import io.docberg.source.list.SkippedFiles;
import io.docberg.source.list.TableFolders;
import io.docberg.source.range.FileRange;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** Takes the codecs and archives off a file, however they nest, and gives what is left inside. */
public final class Unpacker implements Closeable {
  /** The most codecs and archives around one stream of records. */
  public static final int MOST_LAYERS = 8;

  public static final int MOST_MEMBERS = 1_000_000;

  private static final int SMALLEST_BUFFER = 512;
  private static final int LARGEST_BUFFER = 128 << 10;

  private final FileRange range;
  private final InputStream stored;
  private final SkippedFiles leftOut;

  /** What is open, from the innermost: perhaps a member, and then the archives around it. */
  private final Deque<Opened> opened = new ArrayDeque<>();

  private boolean started;
  private int members;

  public Unpacker(FileRange range, InputStream stored, SkippedFiles leftOut) {
    this.range = range;
    this.stored = stored;
    this.leftOut = leftOut;
  }

  public static int bufferSize(long storedLength) {
    return storedLength < 0
        ? LARGEST_BUFFER
        : (int) Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, storedLength));
  }

  /** The next member, in stored order. The one before is read to its end, for its checksums. */
  public Optional<Unpacked> next() throws IOException {
    Optional<Unpacked> member = Optional.empty();
    if (!started) {
      started = true;
      SourceFile file = range.file();
      Opened root = new Opened("", file.name(), range.format());
      member = root.open(stored, file.isStandardInput() ? -1 : file.size());
    }
    while (member.isEmpty() && !opened.isEmpty()) {
      Opened inner = opened.element();
      Optional<Archive.Packed> entry = inner.nextEntry();
      if (entry.isPresent()) {
        member = inner.enter(entry.get());
      } else {
        inner.drain();
        opened.pop().close();
      }
    }
    return member;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(opened.toArray(Closeable[]::new));
  }

  private DocbergException pastLimit(String limit) {
    return DocbergException.data(
        "Cannot read %s: it has more than %s. Unpack it, and load what it holds."
            .formatted(range.file().displayName(), limit));
  }

  /** The file or one of its members, and the layers that have been taken off it. */
  private final class Opened implements Closeable {
    private final String name;
    private final FileName fileName;
    private final FileFormat namedFormat;

    /** From the innermost. */
    private final Deque<InputStream> streams = new ArrayDeque<>();

    private int depth;
    private boolean readsAhead;
    private Unpacked.Rooting place = Unpacked.Rooting.UNKNOWN;
    private Layer.Label label;
    private @Nullable Container container;
    private @Nullable Archive archive;

    /** The format around it holds unless its own name tells one, as in a {@code .csv.zip}. */
    Opened(String name, String lastName, FileFormat formatAround) {
      this.name = name;
      this.fileName = FileName.parse(lastName);
      this.namedFormat = range.forcedFormat().or(fileName::told).orElse(formatAround);
      this.label = label("file");
    }

    private Layer.Label label(String kind) {
      return new Layer.Label(Unpacked.within(range.file().displayName(), name), kind);
    }

    /** Gives the member that this is, or nothing if it is an archive. */
    Optional<Unpacked> open(InputStream bytes, long size) throws IOException {
      opened.push(this);
      List<String> suffixes = new ArrayList<>(fileName.wrappings());
      InputStream content = bytes;
      while (true) {
        PushbackInputStream peeked =
            new PushbackInputStream(CloseShieldInputStream.wrap(content), FileHeader.LENGTH);
        FileHeader head = FileHeader.peek(peeked);
        Optional<Container> shown = Container.shownBy(head);
        Optional<Codec> codec = shown.isPresent() ? Optional.empty() : codecOf(head, suffixes);
        if (codec.isPresent()) {
          descend(codec.get().label() + " stream");
          int bufferSize = bufferSize(streams.isEmpty() ? size : -1);
          content =
              push(
                  new Layer(label, label.guard(() -> codec.get().decode(peeked, bufferSize))),
                  size);
        } else if (shown.isPresent() || (fileName.isTar() && head.isBinary())) {
          openArchive(shown.orElse(Container.TAR), peeked);
          return Optional.empty();
        } else {
          FileFormat format =
              range
                  .forcedFormat()
                  .or(() -> FileFormat.shownBy(head, namedFormat))
                  .orElse(namedFormat);
          boolean isStored = depth == 0 && !range.file().isStandardInput();
          return Optional.of(new Unpacked(name, place, isStored, format, head, peeked));
        }
      }
    }

    /** Uses up the suffix of the codec that is found, so that it does not tell a second one. */
    private Optional<Codec> codecOf(FileHeader head, List<String> suffixes) {
      Optional<Codec> shown = Codec.shownBy(head, namedFormat);
      for (String suffix : suffixes) {
        Optional<Codec> told = Codec.toldBy(suffix);
        if (told.isPresent()
            && shown
                .map(codec -> codec.label().equals(told.get().label()))
                .orElseGet(
                    () -> head.hasControl() && FileFormat.shownBy(head, namedFormat).isEmpty())) {
          suffixes.remove(suffix);
          return shown.or(() -> told);
        }
      }
      return shown;
    }

    private void descend(String kind) {
      if (++depth > MOST_LAYERS) {
        throw pastLimit(MOST_LAYERS + " codecs and archives inside one another");
      }
      label = label(kind);
    }

    /** The outermost stream that takes work to decompress gets the spare core, if there is one. */
    private InputStream push(InputStream stream, long size) {
      boolean ahead =
          range.hasSpareCore() && !readsAhead && (size < 0 || size > ReadAhead.WORTHWHILE_SIZE);
      readsAhead |= ahead;
      streams.push(ahead ? ReadAhead.start(stream) : stream);
      return streams.element();
    }

    private void openArchive(Container kind, InputStream content) throws IOException {
      descend(kind.label());
      container = kind;
      archive =
          label.guard(
              () ->
                  kind.open(
                      content,
                      label.name(),
                      entry -> range.file().selection().reaches(Unpacked.within(name, entry))));
    }

    Optional<Archive.Packed> nextEntry() throws IOException {
      return archive == null ? Optional.empty() : label.guard(archive::next);
    }

    Optional<Unpacked> enter(Archive.Packed entry) throws IOException {
      if (++members > MOST_MEMBERS) {
        throw pastLimit(String.format(Locale.ROOT, "%,d members", MOST_MEMBERS));
      }
      List<String> path =
          Arrays.stream(entry.name().split("/", -1))
              .filter(part -> !part.isEmpty() && !part.equals("."))
              .toList();
      String inner = Unpacked.within(name, path.isEmpty() ? "-" : String.join("/", path));
      boolean isCollection = entry.kind() == Archive.EntryKind.COLLECTION;
      if (!range.file().selection().reaches(inner) || !isData(inner, path, entry.kind())) {
        return Optional.empty();
      }
      Opened member = new Opened(inner, inner.substring(inner.lastIndexOf('/') + 1), namedFormat);
      member.depth = depth;
      member.readsAhead = readsAhead;
      if (isCollection || entry.name().startsWith("./")) {
        member.place = isCollection ? Unpacked.Rooting.COLLECTION : Unpacked.Rooting.ROOTED;
      }
      InputStream content = new Layer(label, CloseShieldInputStream.wrap(entry.content()));
      return member.open(
          container == Container.ZIP ? member.push(content, entry.size()) : content, entry.size());
    }

    private boolean isData(String inner, List<String> path, Archive.EntryKind kind) {
      if (kind == Archive.EntryKind.COLLECTION) {
        return range.file().filter().takesAll() || passesFilter(inner);
      }
      TableFolders.refuse(label.name(), path);
      if (path.isEmpty()
          || !path.stream().allMatch(part -> part.equals("..") || leftOut.mayHoldData(part))) {
        return path.isEmpty();
      } else if (kind == Archive.EntryKind.LINK) {
        leftOut.addLink(String.join("/", path));
        return false;
      }
      return passesFilter(inner);
    }

    private boolean passesFilter(String inner) {
      // A dataset's members were judged when it was found.
      return !range.file().selection().isWholeFile()
          || leftOut.takesMember(inner, range.file().filter());
    }

    void drain() throws IOException {
      for (InputStream stream : streams) {
        if (stream.read() >= 0) {
          stream.transferTo(OutputStream.nullOutputStream());
        }
      }
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(
          Stream.concat(Stream.ofNullable(archive), streams.stream()).toArray(Closeable[]::new));
    }
  }
}
