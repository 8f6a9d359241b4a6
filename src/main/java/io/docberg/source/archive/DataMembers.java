package io.docberg.source.archive;

import io.docberg.source.NaturalOrder;
import io.docberg.source.list.DumpFolders;
import io.docberg.source.list.SkippedFiles;
import io.docberg.source.range.FileRange;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data in a file, under the rules that hold for a folder. An archive's members come in any
 * order, so those that cannot be judged or read as they come wait in a spool until its end.
 */
public final class DataMembers implements Closeable {
  private final FileRange range;
  private final Unpacker unpacker;
  private final Spool spool = new Spool();
  private final DumpFolders dump = new DumpFolders();
  private final List<Unpacked.Held> held = new ArrayList<>();
  private @Nullable Iterator<Unpacked.Held> rest;

  public DataMembers(FileRange range, InputStream stored, SkippedFiles leftOut) {
    this.range = range;
    this.unpacker = new Unpacker(range, stored, leftOut);
  }

  /** Members in the order of their paths, if that matters, and else as they are. */
  public static Iterator<Unpacked.Held> inOrder(Stream<Unpacked.Held> members, FileRange range) {
    return (range.inPathOrder()
            ? members.sorted(Comparator.comparing(Unpacked.Held::name, NaturalOrder::compare))
            : members)
        .iterator();
  }

  public Optional<Unpacked> next() throws IOException {
    while (rest == null) {
      Optional<Unpacked> next = unpacker.next();
      if (next.isEmpty()) {
        rest = inOrder(held.stream().filter(member -> !isMetadata(member.name())), range);
      } else if (next.get().name().isEmpty() || !holdBack(next.get())) {
        return next;
      }
    }
    return rest.hasNext() ? Optional.of(rest.next().open()) : Optional.empty();
  }

  private boolean holdBack(Unpacked member) throws IOException {
    dump.add("/" + member.name());
    if (member.place() == Unpacked.Rooting.COLLECTION) {
      // Its metadata is in the archive's own list.
      dump.add("/" + member.name().replaceFirst("\\.bson$", ".metadata.json"));
    }
    boolean waits =
        range.inPathOrder() || (judges() && DumpFolders.mayBeMetadata("/" + member.name()));
    if (waits) {
      held.add(member.holdIn(spool));
    }
    return waits;
  }

  /** A dataset's members were judged when it was found. */
  private boolean judges() {
    return range.file().selection().isWholeFile();
  }

  private boolean isMetadata(String name) {
    return judges() && dump.isMetadata("/" + name);
  }

  @Override
  public void close() throws IOException {
    try (spool) {
      unpacker.close();
    }
  }
}
