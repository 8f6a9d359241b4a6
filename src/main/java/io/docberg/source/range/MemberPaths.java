package io.docberg.source.range;

import io.docberg.source.FileName;
import io.docberg.source.FileTree;
import io.docberg.source.MemberName;
import io.docberg.source.SourceFile;
import io.docberg.source.Storage;
import io.docberg.spark.Tasks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.spark.sql.SparkSession;

/**
 * Where the files of a load lie, with each archive as the folder that it holds. An archive tells
 * its members only as it is read, so there is a cheap answer and a complete one.
 */
public final class MemberPaths {
  private final Storage storage;
  private final List<SourceFile> files;

  public MemberPaths(Storage storage, ReadPlan plan) {
    this.storage = storage;
    this.files = plan.ranges().stream().map(FileRange::file).distinct().toList();
  }

  /** The URI that a member would have if each archive were unpacked where it lies. */
  static String unpacked(SourceFile file, String member) {
    return member.isEmpty()
        ? file.uri()
        : FileTree.parent(file.uri()) + member.replaceAll("[^/]*" + MemberName.SEPARATOR, "");
  }

  /** Every file, and the members at the start of the first archives. */
  public List<String> first() {
    Stream<String> known =
        files.stream()
            .flatMap(
                file ->
                    Stream.concat(Stream.of(""), file.selection().members().stream())
                        .map(member -> unpacked(file, member)));
    Stream<String> seen =
        unopened()
            .limit(MemberFormat.MAX_FILES)
            .flatMap(file -> MemberFormat.peek(storage, file).stream())
            .map(found -> unpacked(found.file(), found.member()));
    return Stream.concat(known, seen).toList();
  }

  /** The same and a member of every other folder, for which tasks go through the archives. */
  public List<String> all(SparkSession spark) {
    Storage access = storage;
    List<List<String>> found =
        Tasks.map(
            spark,
            Tasks.batches(spark, unopened().filter(SourceFile::isRereadable).toList()),
            archives -> oneInEachFolder(access, archives));
    return ListUtils.union(first(), found.stream().flatMap(List::stream).toList());
  }

  /** The files that may be archives, by their names, and whose members are not known. */
  private Stream<SourceFile> unopened() {
    return files.stream()
        .filter(file -> file.selection().isWholeFile())
        .filter(file -> FileName.parse(file.name()).mayBeArchive());
  }

  private static List<String> oneInEachFolder(Storage storage, List<SourceFile> archives)
      throws IOException {
    Map<String, String> byFolder = new LinkedHashMap<>();
    try (storage) {
      for (SourceFile archive : archives) {
        FileRange whole = FileRange.whole(archive, Optional.empty());
        try (OpenRange open = new OpenRange(whole, storage, bytes -> Tasks.stopIfCancelled())) {
          while (open.nextMember() && !open.member().isEmpty()) {
            byFolder.putIfAbsent(FileTree.parent(open.unpackedUri()), open.unpackedUri());
          }
        }
      }
    }
    return new ArrayList<>(byFolder.values());
  }
}
