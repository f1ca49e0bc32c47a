package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.product.Product;
import picocli.CommandLine.Command;

@Command(name = "assess", description = "How good is each port, and the product?")
final class AssessCommand extends EstimateCommand {
  @Override
  Answer estimate(Assessor assessor, Product product, Settings settings, Format format) {
    return answer(product, Survey.of(assessor.assess(product, settings)));
  }
}
