package dev.sunstone.app.cli;

import dev.sunstone.analysis.change.Change;
import dev.sunstone.app.report.ChangeJson;
import dev.sunstone.app.report.ChangeReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    description = "Did a change make the product more fragile, or alter its rows?")
@Formats({Format.TEXT, Format.JSON, Format.MARKDOWN})
final class CompareCommand extends AssessingCommand {
  @Mixin private PortChoice product = new PortChoice();
  @Mixin private MethodOptions method = new MethodOptions();
  @Mixin private RateOption rate = new RateOption();

  @Option(
      names = "--base",
      required = true,
      paramLabel = "FILE",
      description = "The earlier product file or, under dbt, a manifest or its folder.")
  private Path base = Path.of("");

  @Option(
      names = "--max-rise",
      paramLabel = "SHARE",
      description =
          "Exits with 1 if a port's uncaught loss rises by more. Default: a tenth of --rate.")
  private @Nullable String maxRise;

  @Option(
      names = "--accept",
      paramLabel = "NAME",
      description =
          "A TABLE.COLUMN, a TABLE's rows or a check whose findings fail nothing. Repeatable.")
  private List<String> accepted = new ArrayList<>();

  @Override
  int operate(Activity activity) {
    double most = maxRise == null ? rate.share() / 10 : RateOption.parse(maxRise);
    if (!(most >= 0 && most <= 1)) {
      throw Problem.option("--max-rise", "give a share from 0 to 100%, as in 0.5% or 0.005.");
    }
    Pair<Product, Product> versions = product.readWithBase(base);
    Change change =
        assessing(
            activity,
            assessor ->
                assessor.compare(
                    versions.left,
                    versions.right,
                    method.settings(),
                    new Change.Terms(rate.share(), most, accepted)));
    ChangeReport report = new ChangeReport(change);
    write(
        switch (format()) {
          case JSON -> new ChangeJson(change).render(warnings().list());
          case MARKDOWN -> report.markdown(warnings().list());
          default -> report.text();
        });
    int gate = Math.max(doubts(), change.passes() ? ExitCode.DONE : ExitCode.GATE_FAILED);
    return change.failures().stream().mapToInt(this::fail).reduce(gate, Math::max);
  }
}
