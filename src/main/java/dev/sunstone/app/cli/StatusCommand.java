package dev.sunstone.app.cli;

import dev.sunstone.app.monitor.History;
import dev.sunstone.app.monitor.Status;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Is an incident open, or did one overlap this time? Exits with 1 if so.")
final class StatusCommand extends WritingCommand {
  @Mixin private HistoryOptions history = new HistoryOptions();
  @Mixin private SpanOptions span = new SpanOptions();

  @Option(
      names = "--max-age",
      paramLabel = "TIME",
      description = "Also exits with 1 if the last run is older, as in 2h.")
  private @Nullable String maxAge;

  @Override
  int operate(Activity activity) {
    Status status = history.with(this::status);
    report(status.lines(), status.json(), warnings());
    return status.passes() ? ExitCode.DONE : ExitCode.GATE_FAILED;
  }

  private Status status(History known) {
    List<String> ports = span.ports(known.product());
    Optional<Duration> most =
        Optional.ofNullable(maxAge).map(age -> Durations.positive(Text.option("--max-age", age)));
    return Status.of(known, ports, span.from(), span.to(), now(), most);
  }
}
