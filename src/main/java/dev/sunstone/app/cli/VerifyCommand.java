package dev.sunstone.app.cli;

import dev.sunstone.analysis.verify.Verdict;
import dev.sunstone.app.report.VerdictReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Are the ports' properties proved, true of this data, or refuted?")
@Formats({Format.TEXT, Format.JSON, Format.AMN})
final class VerifyCommand extends AssessingCommand {
  @Mixin private PortChoice options = new PortChoice();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most counterexamples to list for a property. Default: 10.")
  private int limit = 10;

  @Override
  int operate(Activity activity) {
    Product product = options.read();
    if (format() == Format.AMN) {
      String machine = assessing(activity, assessor -> assessor.specify(product));
      write(machine);
      return doubts();
    }
    if (limit < 1) {
      throw Problem.option("--limit", "give a number of rows, from 1 up.");
    }
    if (product.outputs().stream().allMatch(port -> port.properties().isEmpty())) {
      throw Problem.inFile(
          options.file(),
          "there is nothing to verify. Add `properties` to a port, as in `properties: [{unique:"
              + " [id]}]`.");
    }
    List<Verdict> verdicts =
        assessing(activity, assessor -> assessor.verify(product, method.settings(), limit));
    report(
        VerdictReport.lines(product.name(), verdicts),
        VerdictReport.json(product.name(), verdicts),
        warnings());
    return Math.max(doubts(), verdicts.stream().mapToInt(this::exitCode).max().orElseThrow());
  }

  private int exitCode(Verdict verdict) {
    if (verdict.error() != null) {
      return fail(
          "port " + verdict.port() + ", " + verdict.property().name() + ": " + verdict.reason(),
          verdict.error());
    }
    return verdict.outcome() == Verdict.Outcome.REFUTED ? ExitCode.GATE_FAILED : ExitCode.DONE;
  }
}
