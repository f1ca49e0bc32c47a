package dev.sunstone.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Durations;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Removes a product's old runs from the history. Its incidents stay.")
final class PruneCommand extends WritingCommand {
  @Mixin private HistoryOptions history = new HistoryOptions();

  @Option(names = "--older-than", paramLabel = "TIME", required = true, description = "As in 90d.")
  private String age = "";

  @Override
  int operate(Activity activity) {
    if (age.strip().matches("[\\d.]+")) {
      throw Problem.option(
          "--older-than", "`" + age + "` has no unit. For days, write " + age + "d.");
    }
    Instant before = now().minus(Durations.positive(Text.option("--older-than", age)));
    long removed = history.with(known -> known.prune(before));
    String line =
        "Removed " + Numbers.count((double) removed, "run") + " from before " + before + ".";
    ObjectNode json = JsonReport.object().put("before", before.toString()).put("removed", removed);
    report(List.of(line), json, warnings());
    return ExitCode.DONE;
  }
}
