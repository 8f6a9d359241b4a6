package io.docberg.source.archive;

import io.docberg.source.FileHeader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarUtils;

/** The kinds of archive, each told by its first bytes. */
public enum Container {
  ZIP("zip archive") {
    private static final Pattern MAGIC = Pattern.compile("(504b0708)?504b0304|504b0506");

    @Override
    public boolean isShownBy(FileHeader head) {
      return head.shows(MAGIC);
    }

    @Override
    Archive open(InputStream stored, String name, Predicate<String> wanted) {
      return new ZipEntries(stored, name);
    }
  },
  TAR("tar archive") {
    private static final int CHECKSUM_AT = 148;
    private static final Pattern CHECKSUM = Pattern.compile(" *[0-7]{4,7}[\\x00 ]+");

    /** By the header's checksum, which the oldest form has too, and text never has. */
    @Override
    public boolean isShownBy(FileHeader head) {
      byte[] bytes = head.bytes();
      return bytes.length == FileHeader.LENGTH
          && bytes[FileHeader.LENGTH - 1] == 0
          && CHECKSUM.matcher(head.text().substring(CHECKSUM_AT, CHECKSUM_AT + 8)).matches()
          && TarUtils.verifyCheckSum(bytes);
    }

    @Override
    Archive open(InputStream stored, String name, Predicate<String> wanted) {
      return new TarEntries(stored, name);
    }
  },
  MONGODUMP("mongodump archive") {
    private static final Pattern MAGIC = Pattern.compile("6de29981");

    @Override
    public boolean isShownBy(FileHeader head) {
      return head.shows(MAGIC);
    }

    @Override
    Archive open(InputStream stored, String name, Predicate<String> wanted) throws IOException {
      return new MongoArchive(stored, wanted);
    }
  };

  private static final List<Container> ALL = List.of(values());

  private final String label;

  Container(String label) {
    this.label = label;
  }

  public static Optional<Container> shownBy(FileHeader head) {
    return ALL.stream().filter(container -> container.isShownBy(head)).findFirst();
  }

  public abstract boolean isShownBy(FileHeader head);

  /**
   * Opens an archive.
   *
   * @param name the archive, for messages
   * @param wanted the entries that will be read; others may be left out
   */
  abstract Archive open(InputStream stored, String name, Predicate<String> wanted)
      throws IOException;

  String label() {
    return label;
  }
}
