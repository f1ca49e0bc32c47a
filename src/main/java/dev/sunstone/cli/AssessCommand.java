package dev.sunstone.cli;

import dev.sunstone.assess.Assessment;
import dev.sunstone.assess.Assessor;
import dev.sunstone.product.Product;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "assess", description = "How good is each port, and the product?")
final class AssessCommand extends ReportCommand {
  @Mixin private MethodOptions method = new MethodOptions();

  @Override
  Assessment run(Assessor assessor, Product product) {
    return assessor.assess(product, method.settings());
  }
}
