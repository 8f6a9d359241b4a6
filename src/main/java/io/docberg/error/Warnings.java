package io.docberg.error;

import org.jspecify.annotations.Nullable;

/** Hears what the user should know although the job goes on. Called from any thread. */
@FunctionalInterface
public interface Warnings {
  Warnings IGNORED = message -> {};

  void warn(Message message);

  /** Takes what {@link Message#of} takes. */
  default void warn(String format, @Nullable Object... arguments) {
    warn(Message.of(format, arguments));
  }
}
