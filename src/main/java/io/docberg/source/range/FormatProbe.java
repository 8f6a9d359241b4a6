package io.docberg.source.range;

import io.docberg.error.DocbergException;
import io.docberg.source.FileFormat;
import io.docberg.source.FileHeader;
import io.docberg.source.FileName;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.source.StoredBytes;
import io.docberg.source.archive.Unpacked;
import io.docberg.source.archive.Unpacker;
import io.docberg.source.codec.Layer;
import io.docberg.source.list.SkippedFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.TeeInputStream;

/**
 * What a look at the start of a file shows: the file itself, or one of an archive's first members.
 *
 * @param member its path in the archive, or empty for the file itself
 */
public record FormatProbe(SourceFile file, String member, FileFormat format) {
  /** Of so many files whose names tell nothing, the first stand for the rest. */
  static final int MOST_FILES = 8;

  private static final long MOST_STORED_BYTES = 16 << 20;
  private static final long MOST_MEMBER_BYTES = 2 << 20;

  /** For messages. */
  public String name() {
    return Unpacked.within(file.displayName(), member);
  }

  /**
   * The formats of files, for choosing a kind of table. Only a name that leaves doubt costs a read.
   */
  public static List<FormatProbe> at(
      Storage storage, List<SourceFile> files, Optional<FileFormat> forced) {
    List<FormatProbe> glances = new ArrayList<>();
    int looks = 0;
    for (SourceFile file : files) {
      FileName name = FileName.parse(file.name());
      if (forced.isPresent() || (name.told().isPresent() && file.selection().isWholeFile())) {
        glances.add(new FormatProbe(file, "", forced.orElse(name.format())));
      } else if (looks++ < MOST_FILES) {
        glances.addAll(into(storage, file));
      }
    }
    return glances;
  }

  public static List<FormatProbe> into(Storage storage, SourceFile file) {
    Optional<Stream<Unpacked.Held>> copied = ArchiveCopy.find(file.selection());
    if (copied.isPresent()) {
      return copied.get().map(held -> new FormatProbe(file, held.name(), held.format())).toList();
    } else if (!file.selection().isWholeFile()) {
      return file.selection().members().stream()
          .map(member -> new FormatProbe(file, member, FileName.parse(member).format()))
          .toList();
    }
    InputStream pipe = System.in;
    ByteArrayOutputStream taken = new ByteArrayOutputStream();
    try (StoredBytes stored =
        file.isStandardInput()
            ? StoredBytes.of(
                storage, file, new TeeInputStream(CloseShieldInputStream.wrap(pipe), taken))
            : StoredBytes.open(storage, file, 0)) {
      return look(file, stored);
    } catch (IOException failure) {
      throw DocbergException.explain("read " + file.displayName(), failure);
    } finally {
      if (file.isStandardInput()) {
        System.setIn(
            new SequenceInputStream(
                new ByteArrayInputStream(taken.toByteArray()), CloseShieldInputStream.wrap(pipe)));
      }
    }
  }

  private static List<FormatProbe> look(SourceFile file, StoredBytes stored) throws IOException {
    List<FormatProbe> glances = new ArrayList<>();
    stored.stopAt(MOST_STORED_BYTES);
    FileRange range = new FileRange(file, Optional.empty(), false, 0, Extent.whole(file), false);
    try (Unpacker members = new Unpacker(range, stored, new SkippedFiles())) {
      for (long left = MOST_MEMBER_BYTES; left > 0; ) {
        Unpacked member = members.next().orElse(null);
        if (member == null) {
          break;
        }
        boolean inArchive = !member.name().isEmpty();
        glances.add(new FormatProbe(file, member.name(), member.format()));
        left = inArchive ? left - FileHeader.LENGTH - IOUtils.skip(member.content(), left) : 0;
      }
    } catch (Layer.Broken broken) {
      // The look has ended, or has met damage, which the read will report.
      stored.requireSoundStorage();
    }
    return glances;
  }
}
