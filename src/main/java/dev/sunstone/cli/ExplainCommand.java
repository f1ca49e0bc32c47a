package dev.sunstone.cli;

import dev.sunstone.assess.Assessment;
import dev.sunstone.assess.Assessor;
import dev.sunstone.assess.Settings;
import dev.sunstone.assess.Survey;
import dev.sunstone.product.Product;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    description = "At which node of the plan do rows go wrong, and how many?")
final class ExplainCommand extends EstimateCommand {
  @Option(names = "--no-run", description = "Prints the plans alone.")
  private boolean noRun;

  @Option(
      names = "--operators",
      description = "Shows every elementary operator in text, as JSON always does.")
  private boolean operators;

  @Override
  boolean runsPorts() {
    return !noRun;
  }

  @Override
  List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.HTML);
  }

  @Override
  Answer estimate(Assessor assessor, Product product, Settings settings, Format format) {
    Assessment result =
        noRun ? assessor.plan(product, settings) : assessor.explain(product, settings);
    return answer(Survey.of(format == Format.TEXT && !operators ? result.inSteps() : result));
  }
}
