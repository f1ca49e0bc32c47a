package dev.sunstone.app.cli;

import dev.sunstone.app.monitor.History;
import dev.sunstone.app.monitor.Trend;
import dev.sunstone.app.monitor.TrendPage;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "history",
    description = "How has the quality moved, and how long were the incidents?")
@Formats({Format.TEXT, Format.JSON, Format.HTML})
final class HistoryCommand extends WritingCommand {
  private static final Duration USUAL_SPAN = Duration.ofDays(30);

  @Mixin private HistoryOptions history = new HistoryOptions();
  @Mixin private SpanOptions span = new SpanOptions();

  @Override
  int operate(Activity activity) {
    Instant to = span.to().filter(now()::isAfter).orElse(now());
    Instant from = span.from().orElse(to.minus(USUAL_SPAN));
    Trend trend = history.with(known -> trend(known, from, to));
    if (format() == Format.HTML) {
      write(TrendPage.render(trend));
    } else {
      report(trend.lines(), trend.json(), warnings());
    }
    return ExitCode.DONE;
  }

  private Trend trend(History known, Instant from, Instant to) {
    List<String> ports = span.ports(known.product());
    if (ports.size() > 1 || from.isAfter(to)) {
      throw Problem.option(
          "history",
          "a trend is of the past, and of one port or the whole product. Change --from or --port.");
    }
    return new Trend(known, ports.stream().findFirst(), from, to);
  }
}
