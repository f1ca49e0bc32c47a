package dev.sunstone.app.cli;

import dev.sunstone.app.monitor.History;
import dev.sunstone.app.monitor.Reports;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "incident",
    description = "Reports an incident, or with its NUMBER adds a note to one or closes it.")
final class IncidentCommand extends SunstoneCommand {
  @Mixin private HistoryOptions history = new HistoryOptions();
  @Mixin private SpanOptions span = new SpanOptions();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NUMBER",
      description = "An incident that exists.")
  private @Nullable Long number;

  @Option(
      names = "--note",
      paramLabel = "TEXT",
      description = "What you saw, or what you found out.")
  private @Nullable String note;

  @Option(names = "--close", description = "Ends an incident that a user reported.")
  private boolean close;

  @Override
  int execute(Activity activity) {
    List<String> lines = history.with(this::change);
    printWarnings();
    print(TextReport.of(lines));
    return ExitCode.DONE;
  }

  private List<String> change(History known) {
    Product product = known.product();
    Instant now = now();
    Reports reports = new Reports(known, now, warnings());
    if (number == null) {
      if (span.from().filter(now::isBefore).isPresent()) {
        throw Problem.option(
            "--from", "this is in the future: it is now " + now + ". Times are in UTC.");
      }
      if (note == null || close || (span.to().isPresent() && span.from().isEmpty())) {
        throw Problem.option(
            "incident",
            "a report needs a --note, and a --from if it has a --to. To close one, give"
                + " its NUMBER.");
      }
      return reports.report(
          note,
          span.ports(product),
          span.from().orElse(now),
          span.to().map(end -> end.isAfter(now) ? now : end));
    }
    if ((note == null && !close)
        || span.from().or(span::to).isPresent()
        || !span.ports(product).isEmpty()) {
      throw Problem.option(
          "NUMBER", "an incident that exists takes --note or --close, and no time or port.");
    }
    List<String> noted = note == null ? List.of() : reports.annotate(number, note);
    return close ? reports.close(number) : noted;
  }
}
