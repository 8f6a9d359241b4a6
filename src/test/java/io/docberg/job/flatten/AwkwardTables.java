package io.docberg.job.flatten;

import io.docberg.testing.Cli;
import io.docberg.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The same awkward documents, loaded whole and as chunks that cut rows and strings. */
record AwkwardTables(String documents, String chunks) {
  private static final String KEYS =
      """
      "it's":1,"say \\"hi\\"":2,"a.b":3,"`tick`":4,"back\\\\slash":5,"${x};--":6,"":7,"東":8""";

  static AwkwardTables create(Path folder) throws IOException {
    String map =
        IntStream.range(0, 201)
            .mapToObj(key -> "\"k/" + key + "\":" + key)
            .collect(Collectors.joining(","));
    Path source =
        Files.write(
            folder.resolve("awkward.json"),
            List.of(
                """
                {"id":1,%s,"r'/s":[{"code":"%s","prices":[%s1.25],"at":"2026-02-28T23:55:10.5+01:00"},\
                {"code":7,"prices":null},null,"bare"],"after":true,\
                "t1":"2026-02-28 23:55:10+02","t2":"0001-02-28T23:55:10.000 -0730","t3":"2026-02-28T23:55Z",\
                "t4":"2026-02-28T23:55:10 Z"}"""
                    .formatted(KEYS, "long é ".repeat(40), "10,9007199254740993,".repeat(12)),
                "{\"id\":2,\"r'/s\":{\"code\":false},\"map\":{" + map + "}}"));
    AwkwardTables tables = new AwkwardTables(SharedSpark.newTable(), SharedSpark.newTable());
    Cli.run("load", source, "--table", tables.documents).succeeded();
    Cli.run("split", source, "--table", tables.chunks, "--max-chunk-size", 100).succeeded();
    return tables;
  }
}
