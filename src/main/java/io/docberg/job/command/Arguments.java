package io.docberg.job.command;

import io.docberg.error.DocbergException;
import io.docberg.error.Message;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a user gave a command, still as text: its operands, and its options' values. Immutable. */
public final class Arguments {
  private final List<String> operands;
  private final Map<String, String> values;

  private final Map<String, Arguments> datasets;

  private Arguments(
      List<String> operands, Map<String, String> values, Map<String, Arguments> datasets) {
    this.datasets = Collections.unmodifiableMap(new LinkedHashMap<>(datasets));
    this.operands = List.copyOf(operands);
    this.values = Map.copyOf(values);
  }

  public static Arguments of(String... operands) {
    return of(List.of(operands));
  }

  public static Arguments of(List<String> operands) {
    return new Arguments(operands, Map.of(), Map.of());
  }

  /** These arguments with one more option set. */
  public Arguments with(Option<?> option, String text) {
    Map<String, String> more = new HashMap<>(values);
    more.put(option.name(), text);
    return new Arguments(operands, more, datasets);
  }

  /** These arguments with an option unset. */
  public Arguments without(Option<?> option) {
    Map<String, String> fewer = new HashMap<>(values);
    fewer.remove(option.name());
    return new Arguments(operands, fewer, datasets);
  }

  /** These arguments, with those of {@code weaker} where they are silent. */
  public Arguments over(Arguments weaker) {
    Map<String, String> all = new HashMap<>(weaker.values);
    all.putAll(values);
    return new Arguments(operands.isEmpty() ? weaker.operands : operands, all, datasets);
  }

  /** These arguments without the options that {@code stronger} sets. */
  public Arguments except(Arguments stronger) {
    Map<String, String> fewer = new HashMap<>(values);
    fewer.keySet().removeAll(stronger.values.keySet());
    return new Arguments(operands, fewer, datasets);
  }

  /**
   * These arguments, with some options set to the lists of all {@code parts} together, to which
   * {@code none} adds nothing.
   */
  public Arguments adding(List<Option<?>> lists, List<Arguments> parts) {
    Arguments all = this;
    for (Option<?> list : lists) {
      List<String> texts =
          parts.stream()
              .map(part -> part.values.get(list.name()))
              .filter(text -> text != null && !text.strip().equalsIgnoreCase("none"))
              .distinct()
              .toList();
      all = texts.isEmpty() ? all : all.with(list, list.join(texts));
    }
    return all;
  }

  /** These arguments, with the options of single datasets by name or glob, in their order. */
  public Arguments withDatasets(Map<String, Arguments> byName) {
    return new Arguments(operands, values, byName);
  }

  public Map<String, Arguments> datasets() {
    return datasets;
  }

  public List<String> operands() {
    return operands;
  }

  /** Every operand and value, as it was given. */
  public List<String> texts() {
    return Stream.concat(operands.stream(), values.values().stream()).toList();
  }

  /** Whether the user set the option, as opposed to leaving it to its default. */
  public boolean has(Option<?> option) {
    return values.containsKey(option.name());
  }

  /** The option's value, else its default, else nothing. */
  public <T> Optional<T> find(Option<T> option) {
    return Optional.ofNullable(values.get(option.name()))
        .or(option::defaultText)
        .map(text -> parse(option, text));
  }

  /** The option's value, else its default, else a usage error. */
  public <T> T get(Option<T> option) {
    return find(option)
        .orElseThrow(
            () ->
                DocbergException.usage(
                    "Cannot run: %s is required.", Message.option(option.name())));
  }

  /** Refuses both options, and neither; {@code what} completes "Cannot ...". */
  public void requireEither(String what, Option<?> one, Option<?> other) {
    if (has(one) == has(other)) {
      throw DocbergException.usage(
          "Cannot %s: give either %s or %s.",
          what, Message.option(one.name()), Message.option(other.name()));
    }
  }

  private static <T> T parse(Option<T> option, String text) {
    try {
      return option.parser().apply(text);
    } catch (IllegalArgumentException e) {
      throw DocbergException.usage(
          "Cannot use '%s' for %s: expected %s.",
          text, Message.option(option.name()), e.getMessage());
    }
  }
}
