package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description = "What are the exact counts, given a clean copy of the inputs?")
final class AuditCommand extends ReportCommand {
  @Mixin private PortOptions options = new PortOptions();

  @Option(
      names = "--reference",
      paramLabel = "SOURCE",
      required = true,
      description = "The clean copy: a folder, JDBC URL or Calcite model file.")
  private String reference = "";

  @Override
  Answer run(Assessor assessor, Format format) {
    Product product = options.read();
    SourceSpec clean = product.source().replacedBy(Text.option("--reference", reference));
    return answer(product, Survey.of(assessor.audit(product, clean)));
  }

  @Override
  void reportStopped(Product product, Assessment soFar) {
    writeStopped(product, soFar);
  }
}
