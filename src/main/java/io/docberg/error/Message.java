package io.docberg.error;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Words for a user, in which options stay typed, so that each door can name them in its own terms:
 *
 * <pre>{@code Message.of("%s has changed. Use %s.", file, option("action", "merge"))}</pre>
 *
 * {@link #toString} gives the command line's terms. To keep the options typed, pass a message as an
 * argument of another, and never join it to a string.
 */
public record Message(String format, List<Serializable> arguments) implements Serializable {

  public static final Message EMPTY = of("");

  /**
   * An option that a message names.
   *
   * @param name as it is declared, such as {@code max-depth}
   * @param value a string, number or boolean, or null to name only the option
   */
  public record Mention(String name, @Nullable Serializable value) implements Serializable {
    /** As the command line spells it. */
    @Override
    public String toString() {
      return "--" + name + (value == null ? "" : (value instanceof Boolean ? "=" : " ") + value);
    }
  }

  /** Formats as {@link String#format} does in the root locale. Text alone is taken as it is. */
  public static Message of(String format, @Nullable Object... arguments) {
    return new Message(
        format,
        arguments.length == 0 ? List.of() : Arrays.stream(arguments).map(Message::kept).toList());
  }

  public static Mention option(String name) {
    return new Mention(name, null);
  }

  public static Mention option(String name, Object value) {
    return new Mention(name, value instanceof Boolean truth ? truth : kept(value));
  }

  public static Message join(String separator, List<Message> messages) {
    String gap = separator.replace("%", "%%");
    return of(String.join(gap, Collections.nCopies(messages.size(), "%s")), messages.toArray());
  }

  /** This message without the texts that it was given, which may quote a record, but for one. */
  public Message withoutTextsBut(String kept) {
    return mapTexts(
        text -> text.isEmpty() || text.startsWith(kept) ? text : "[withheld]",
        UnaryOperator.identity());
  }

  /** This message with its texts and its format changed, and those of the messages within it. */
  public Message mapTexts(UnaryOperator<String> texts, UnaryOperator<String> formats) {
    List<Serializable> mapped = new ArrayList<>(arguments);
    mapped.replaceAll(
        argument ->
            argument instanceof Message inner
                ? inner.mapTexts(texts, formats)
                : argument instanceof String text ? texts.apply(text) : argument);
    return new Message(formats.apply(format), mapped);
  }

  /** The text, with each option as a door spells it. */
  public String worded(Function<Mention, String> door) {
    if (arguments.isEmpty()) {
      return format;
    }
    Object[] words = arguments.toArray();
    for (int index = 0; index < words.length; index++) {
      if (words[index] instanceof Message inner) {
        words[index] = inner.worded(door);
      } else if (words[index] instanceof Mention option) {
        words[index] = door.apply(option);
      }
    }
    return String.format(Locale.ROOT, format, words);
  }

  @Override
  public String toString() {
    return worded(Mention::toString);
  }

  /** Any other argument becomes text at once: it may change, and may not travel between JVMs. */
  private static Serializable kept(@Nullable Object argument) {
    return argument instanceof Message || argument instanceof Mention || argument instanceof Number
        ? (Serializable) argument
        : String.valueOf(argument);
  }
}
