package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.analysis.explain.Steps;
import dev.sunstone.product.Product;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "explain", description = "At which step of a query do rows go wrong, and how many?")
@Formats({Format.TEXT, Format.JSON, Format.HTML})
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
  Answer estimate(Assessor assessor, Product product, Settings settings, Format format) {
    Assessment result =
        noRun ? assessor.plan(product, settings) : assessor.explain(product, settings);
    return answer(product, Survey.of(shown(result)));
  }

  @Override
  void reportStopped(Product product, Assessment soFar) {
    super.reportStopped(product, shown(soFar));
  }

  private Assessment shown(Assessment result) {
    return format() == Format.TEXT && !operators ? result.withPlans(Steps::of) : result;
  }
}
