package io.docberg.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes the files of an export, and knows what a merge of them in that order must leave. */
public final class RandomExport {
  /** So few that most ids come again, in another range or file. */
  private static final int IDS = 3000;

  private final Random random;
  private final Map<String, String> documents = new HashMap<>();
  private final List<List<String>> rejects = new ArrayList<>();
  private long good;

  public RandomExport(Random random) {
    this.random = random;
  }

  /** NDJSON in which some lines are torn, and a few are longer than a small range. */
  public byte[] lines(String file, int size) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int record = 1; text.size() < size; record++) {
      if (random.nextInt(100) == 0) {
        byte[] torn = ("{\"_id\":" + record + ",\"città\":\"Tori").getBytes(UTF_8);
        String raw = HexFormat.of().withUpperCase().formatHex(torn);
        rejects.add(List.of(file, Integer.toString(record), Integer.toString(text.size()), raw));
        text.writeBytes(torn);
      } else {
        int numbers = random.nextInt(500) == 0 ? 15_000 : random.nextInt(40);
        text.writeBytes(document(numbers).getBytes(UTF_8));
      }
      text.writeBytes((random.nextInt(20) == 0 ? "\r\n\n" : "\n").getBytes(UTF_8));
    }
    return text.toByteArray();
  }

  /** Pretty-printed documents, one after another. */
  public byte[] pretty(int size) {
    StringBuilder text = new StringBuilder();
    while (text.length() < size) {
      String compact = document(random.nextInt(40));
      text.append(compact.replaceAll("[{\\[,]", "$0\n  ").replaceAll("[]}]", "\n$0")).append('\n');
    }
    return text.toString().getBytes(UTF_8);
  }

  /** One document of about this size. */
  public byte[] giant(int size) {
    return document(size / 5).getBytes(UTF_8);
  }

  /** Records read, rows written, rejected and superseded. */
  public List<Long> counts() {
    long rows = documents.size();
    return List.of(good + rejects.size(), rows, (long) rejects.size(), good - rows);
  }

  /** Each id with its last document. */
  public Set<List<String>> rows() {
    return documents.entrySet().stream()
        .map(row -> List.of(row.getKey(), row.getValue()))
        .collect(Collectors.toSet());
  }

  /** File name, record number, byte offset and the bytes in hexadecimal. */
  public List<List<String>> rejects() {
    return rejects;
  }

  private String document(int numbers) {
    String id = Integer.toString(random.nextInt(IDS));
    String values =
        random
            .ints(numbers, 0, 10_000)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(","));
    String document = "{\"_id\":%s,\"città\":[{\"n\":%d},[%s]]}".formatted(id, good++, values);
    documents.put(id, document);
    return document;
  }
}
