package dev.sunstone.cli;

import dev.sunstone.assess.Assessment;
import dev.sunstone.assess.Assessor;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "What are the exact counts, given a clean copy of the inputs?")
final class AuditCommand extends ReportCommand {
  @Option(
      names = "--reference",
      paramLabel = "SOURCE",
      required = true,
      description = "The clean copy: a folder, JDBC URL or Calcite model file.")
  private String reference = "";

  @Override
  Assessment run(Assessor assessor, Product product) {
    return assessor.audit(
        product, product.source().replacedBy(new Text(reference, Place.option("--reference"))));
  }
}
