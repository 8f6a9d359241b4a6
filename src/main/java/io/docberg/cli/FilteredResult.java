package io.docberg.cli;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.docberg.error.Secrets;
import io.docberg.job.command.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A receipt without secrets. Programs read its names and paths, which may chance to spell one, so
 * those lose only the password of a URI, as an older release may have stored it.
 */
record FilteredResult(Result result, Secrets secrets) implements Result {
  @Override
  public Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>(result.fields());
    fields.replaceAll((name, value) -> withoutPasswords(value));
    fields.computeIfPresent("error", (name, error) -> secrets.hide(error.toString()));
    return fields;
  }

  @Override
  public String text() {
    return Secrets.hidePasswords(result.text());
  }

  @Override
  public Optional<String> suggestion() {
    return result.suggestion();
  }

  private static Object withoutPasswords(Object value) {
    if (value instanceof List<?> list) {
      return Lists.transform(list, FilteredResult::withoutPasswords);
    } else if (value instanceof Map<?, ?> map) {
      return Maps.transformValues(map, FilteredResult::withoutPasswords);
    }
    return value instanceof String text ? Secrets.hidePasswords(text) : value;
  }
}
