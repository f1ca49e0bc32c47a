package dev.sunstone.app.cli;

import dev.sunstone.app.monitor.Status;
import dev.sunstone.connector.Activity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description = "Is an incident open, or did one overlap this time? Exits with 1 if so.")
final class StatusCommand extends WritingCommand {
  @Mixin private HistoryOptions history = new HistoryOptions();
  @Mixin private SpanOptions span = new SpanOptions();

  @Override
  int operate(Activity activity) {
    Status status =
        history.with(
            (known, product) ->
                Status.of(known, span.ports(product), span.from(), span.to(), now()));
    report(status.lines(), status.json(), warnings());
    return status.incidents().isEmpty() ? ExitCode.DONE : ExitCode.GATE_FAILED;
  }
}
