package io.docberg.output.remote;

import io.docberg.error.Message;

/** One failed attempt to talk to the warehouse. Its message holds no token and no signed URL. */
final class RemoteFailure extends Exception {
  private static final long serialVersionUID = 1L;

  enum FailureKind {
    /** The token was refused; a new one may do. */
    UNAUTHORIZED,
    /** The request was turned down for now. */
    UNAVAILABLE,
    /** No answer came, so the request may have worked, or may be running still. */
    UNANSWERED,
    /** Another attempt would end the same way. */
    FINAL
  }

  private final FailureKind kind;

  RemoteFailure(FailureKind kind, String format, Object... arguments) {
    super(Message.of(format, arguments).toString());
    this.kind = kind;
  }

  FailureKind kind() {
    return kind;
  }
}
