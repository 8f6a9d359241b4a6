package io.docberg.cli;

import io.docberg.http.ServeCommand;
import io.docberg.job.Commands;
import io.docberg.job.command.Command;
import java.util.List;
import org.apache.commons.collections4.ListUtils;

/** What the command line offers: every job, and the command that opens another door. */
public final class AvailableCommands {
  private AvailableCommands() {}

  public static List<Command> commands() {
    return ListUtils.union(Commands.all(), List.of(ServeCommand.COMMAND));
  }
}
