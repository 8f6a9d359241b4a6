package io.docberg.job.command;

import java.util.Map;
import org.apache.commons.lang3.function.Failable;

/**
 * A result whose two forms are made from the {@link Fields} in its public constant {@code FIELDS}.
 */
public interface DeclaredResult extends Result {
  @Override
  default Map<String, Object> fields() {
    return declaration().values(this);
  }

  @Override
  default String text() {
    return declaration().lines(this);
  }

  @SuppressWarnings("unchecked") // A class declares the fields of its own instances.
  private Fields<Result> declaration() {
    return (Fields<Result>) Failable.get(() -> getClass().getField("FIELDS").get(null));
  }
}
