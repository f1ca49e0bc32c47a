package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.verify.Guarantees;
import dev.sunstone.app.report.ContractReport;
import dev.sunstone.app.report.DoubtText;
import dev.sunstone.problem.Problem;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "contract",
    description = "Writes a data contract with what the estimate can guarantee.")
@Formats({Format.TEXT, Format.JSON})
final class ContractCommand extends ReportCommand {
  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  /** A contract that lacks a port, or calls unchecked data perfect, would be taken at its word. */
  @Override
  Answer run(Assessor assessor, Format format) {
    Guarantees guarantees = assessor.guarantees(product.read(), method.settings());
    if (guarantees.estimate().checks().isEmpty()) {
      throw Problem.inFile(
          product.file(),
          "a product with no checks can guarantee nothing. Add `checks` under `inputs`.");
    }
    List<String> doubts = DoubtText.of(guarantees.estimate());
    if (!doubts.isEmpty()) {
      throw Problem.inFile(
          product.file(), "a port in doubt can guarantee nothing. " + doubts.get(0));
    }
    boolean isWhole = !guarantees.estimate().hasFailedPort();
    return new Answer(
        List.of(guarantees.estimate()),
        warnings -> isWhole ? ContractReport.render(guarantees, format == Format.JSON) : "");
  }
}
