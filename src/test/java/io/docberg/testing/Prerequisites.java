package io.docberg.testing;

import io.docberg.spark.version.SparkVersion;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.opentest4j.TestAbortedException;

/** What integration tests need from the machine, and the skipping of those that lack it. */
public final class Prerequisites {
  /** The checkout, which is the working directory of every test. */
  public static final Path PROJECT = Path.of("").toAbsolutePath();

  private Prerequisites() {}

  /** The exception that skips the running test. {@code .ci/run} looks for the line it prints. */
  public static TestAbortedException missing(String what) {
    String test =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .filter(name -> name.matches(".*(IT|Test)"))
                        .findFirst())
            .orElse("a test");
    System.err.println("SKIPPED " + test + ": it needs " + what);
    return new TestAbortedException("It needs " + what);
  }

  /** The packaged program. */
  public static Path jar() {
    return jar(SparkVersion.V4_1);
  }

  public static Path jar(SparkVersion version) {
    Path jar = PROJECT.resolve("target").resolve(version.jar());
    if (!Files.exists(jar)) {
      throw missing("target/" + version.jar() + ", which mvn package builds for Spark " + version);
    }
    return jar;
  }

  /** The program of this name on PATH. */
  public static Optional<Path> onPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
