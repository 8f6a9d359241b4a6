package io.docberg.job.command;

import io.docberg.json.path.JsonPath;
import io.docberg.table.rules.Named;
import io.docberg.table.rules.RuleRequest;

/** The options of {@link ReadOptions} that a table remembers. */
public final class ReadingRules {
  private ReadingRules() {}

  public static RuleRequest from(Arguments arguments) {
    return RuleRequest.ofReading(
        arguments
            .find(ReadOptions.RECORDS_AT)
            .map(text -> Named.parse(text, JsonPath::parseRecordsAt))
            .orElse(Named.nothing()),
        arguments.find(ReadOptions.WRAPPERS).filter(any -> arguments.has(ReadOptions.WRAPPERS)));
  }
}
