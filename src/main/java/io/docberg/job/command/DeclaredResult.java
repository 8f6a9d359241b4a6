package io.docberg.job.command;

import java.util.Map;

/** A result whose two forms are made from its {@link Fields}. {@code R} is its own class. */
@SuppressWarnings("unchecked")
public interface DeclaredResult<R extends DeclaredResult<R>> extends Result {
  Fields<R> declaration();

  @Override
  default Map<String, Object> fields() {
    return declaration().values((R) this);
  }

  @Override
  default String text() {
    return declaration().lines((R) this);
  }
}
