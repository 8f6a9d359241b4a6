package io.docberg.job.command;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A command as the doors see it. The command line, the SQL extension and the option reference are
 * all built from this description.
 *
 * @param examples whole command lines, without the program's name
 */
public record Command(
    String name,
    String summary,
    Optional<Operand> operand,
    List<Option<?>> options,
    List<String> examples,
    Runner runner) {

  /** A command that takes no operand. */
  public Command(
      String name, String summary, List<Option<?>> options, List<String> examples, Runner runner) {
    this(name, summary, Optional.empty(), options, examples, runner);
  }

  /** What a command takes without an option's name, between {@code min} and {@code max} times. */
  public record Operand(String label, String help, int min, int max) {}

  /** Turns arguments into a request, runs its job, and hands over each result when it is ready. */
  @FunctionalInterface
  public interface Runner {
    void run(JobContext context, Arguments arguments, Consumer<Result> results);
  }
}
