package io.docberg.error;

import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A failure that docberg can explain. The message reads "Cannot X: reason", then the remedy, and is
 * fit to show without a stack trace.
 */
public final class DocbergException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whose fault a failure is, which decides whether a retry can help. */
  public enum Fault {
    /** The request is wrong. */
    USAGE,
    /** The data is wrong. */
    DATA,
    /** Anything else: storage, the catalog, the network. */
    OTHER
  }

  private static final List<Class<?>> BUGS =
      List.of(
          NullPointerException.class,
          ClassCastException.class,
          IndexOutOfBoundsException.class,
          NoSuchElementException.class,
          ArithmeticException.class,
          AssertionError.class);

  private final Fault fault;
  private final Message message;
  private final @Nullable String damagedName;

  public DocbergException(Fault fault, String message, @Nullable Throwable cause) {
    this(fault, Message.of(message), cause);
  }

  public DocbergException(Fault fault, Message message, @Nullable Throwable cause) {
    this(fault, message, cause, null);
  }

  private DocbergException(
      Fault fault, Message message, @Nullable Throwable cause, @Nullable String damagedName) {
    super(message.toString(), cause);
    this.fault = fault;
    this.message = message;
    this.damagedName = damagedName;
  }

  public static DocbergException usage(String message) {
    return new DocbergException(Fault.USAGE, message, null);
  }

  /** Takes what {@link Message#of} takes. */
  public static DocbergException usage(String format, @Nullable Object... arguments) {
    return new DocbergException(Fault.USAGE, Message.of(format, arguments), null);
  }

  /** Takes what {@link Message#of} takes. */
  public static DocbergException data(String format, @Nullable Object... arguments) {
    return new DocbergException(Fault.DATA, Message.of(format, arguments), null);
  }

  public static DocbergException data(String message) {
    return new DocbergException(Fault.DATA, message, null);
  }

  /**
   * A file that cannot be read as a whole: it is cut short, corrupt, or not of a kind that holds
   * records.
   */
  public static DocbergException damagedFile(String file, String reason, Message remedy) {
    return damagedFile(file, Message.of(reason), remedy);
  }

  public static DocbergException damagedFile(String file, Message reason, Message remedy) {
    return new DocbergException(
        Fault.DATA,
        Message.of(
            "Cannot read %s: %s.%s%s",
            file, reason, remedy.equals(Message.EMPTY) ? "" : " ", remedy),
        null,
        file);
  }

  public static DocbergException other(String message, @Nullable Throwable cause) {
    return new DocbergException(Fault.OTHER, message, cause);
  }

  /** Takes a cause, if there is one, and what {@link Message#of} takes. */
  public static DocbergException other(
      @Nullable Throwable cause, String format, @Nullable Object... arguments) {
    return new DocbergException(Fault.OTHER, Message.of(format, arguments), cause);
  }

  /** The failure of a job whose thread was interrupted, which stays interrupted. */
  public static DocbergException cancelled(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return other("Cannot go on: the job was cancelled.", cause);
  }

  /** The outermost explained failure among a throwable's causes, as when Spark wraps a task's. */
  public static Optional<DocbergException> find(Throwable thrown) {
    return Optional.ofNullable(ExceptionUtils.throwableOfType(thrown, DocbergException.class));
  }

  /**
   * The explained failure within {@code thrown}, else "Cannot {@code what}: " and its root cause.
   */
  public static DocbergException explain(String what, Throwable thrown) {
    return find(thrown)
        .orElseGet(
            () -> other("Cannot " + what + ": " + rootCause(thrown) + blame(thrown), thrown));
  }

  /** Tells an outage, which a later run may not meet, from a bug, which it will. */
  private static String blame(Throwable thrown) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(thrown);
    if (causes.stream()
        .anyMatch(cause -> cause instanceof IOException || cause instanceof SQLException)) {
      return " (a failure of storage or the catalog)";
    }
    Throwable root = causes.get(causes.size() - 1);
    return BUGS.stream().anyMatch(type -> type.isInstance(root))
        ? "\nThat is a bug, and a retry will not help. Please report it with the stack trace."
        : "";
  }

  /** The first line of the innermost cause's message. */
  public static String rootCause(Throwable thrown) {
    Throwable root = ExceptionUtils.getRootCause(thrown);
    if (root instanceof UnsatisfiedLinkError) {
      // Its own message is a native method's signature.
      File folder = new File(System.getProperty("java.io.tmpdir"));
      return String.format(
          Locale.ROOT,
          "a native library could not be unpacked into %s, which must have room (%,d bytes are free) and allow programs to run",
          folder,
          folder.getUsableSpace());
    }
    String message = root.getMessage();
    return message == null || message.isBlank()
        ? inWords(root.getClass())
        : message.strip().lines().findFirst().orElseThrow();
  }

  /** The file or member that is damaged, as messages name it, if this is a {@link #damagedFile}. */
  public Optional<String> damagedName() {
    return Optional.ofNullable(damagedName);
  }

  /** The same failure without its causes, which need not be serializable. */
  public DocbergException withoutCauses() {
    return reworded(message);
  }

  /** The same kind of failure in other words, without its causes. */
  public DocbergException reworded(Message words) {
    DocbergException bare = new DocbergException(fault, words, null, damagedName);
    bare.setStackTrace(getStackTrace());
    return bare;
  }

  public Fault fault() {
    return fault;
  }

  /** What {@link #getMessage} words for the command line. */
  public Message message() {
    return message;
  }

  /** The same failure with one more line of explanation. */
  public DocbergException followedBy(String line) {
    return followedBy(Message.of(line));
  }

  public DocbergException followedBy(Message line) {
    return new DocbergException(fault, Message.of("%s\n%s", message, line), this, damagedName);
  }

  /** What a failure without a message says by its type, such as "closed channel". */
  private static String inWords(Class<?> type) {
    String name = type.getSimpleName().replaceFirst("(?<=.)(Exception|Error)$", "");
    return name.equals("EOF")
        ? "the data ends early"
        : name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }
}
