package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.review.NewSheet;
import dev.sunstone.review.Sheet;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "review",
    description = "Which rows should a person check? Writes a sample of an input as a sheet.")
final class ReviewCommand extends SunstoneCommand {
  @Mixin private PortChoice product = new PortChoice();

  @Option(
      names = "--input",
      required = true,
      paramLabel = "TABLE",
      description = "The input to sample.")
  private String input = "";

  @Option(names = "--rows", paramLabel = "N", description = "How many rows. Default: 100.")
  private int rows = 100;

  @Option(names = "--seed", paramLabel = "S", description = "Chooses the rows. Default: 1.")
  private long seed = Settings.DEFAULT_SEED;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description = "The sheet, as CSV.")
  private Path output = Path.of("");

  @Option(names = "--force", description = "Replaces the sheet if it exists.")
  private boolean force;

  @Override
  int execute(Activity activity) {
    if (rows < 1 || rows > Sheet.MOST_ROWS) {
      throw Problem.option("--rows", "give a number from 1 to " + Sheet.MOST_ROWS + ".");
    }
    OutputFile.requireFolder(output);
    OutputFile.requireNewOrForced(output, force);
    NewSheet sheet =
        new Assessor(activity, warnings(), Progress.UNHEARD)
            .review(
                product.readEvenWithoutPorts(),
                Text.option("--input", input),
                rows,
                seed,
                output,
                product.choosesPorts());
    printWarnings();
    if (sheet.rows().isEmpty()) {
      throw Problem.option(
          "--input",
          "table " + input + " has no row that is not in a sheet already. Finish those sheets.");
    }
    OutputFile.requireNewOrForced(output, force);
    OutputFile.replace(
        output, CharSource.wrap(RowsReport.csv(new RowList(sheet.columns(), sheet.rows(), false))));
    String count = Numbers.count((double) sheet.rows().size(), "row");
    String remark = sheet.rows().size() < rows ? ", which are all that are left" : "";
    List<String> lines =
        List.of(
            "Wrote %s: %s of %s%s.".formatted(output, count, input, remark),
            "From the top down, correct each true_ cell that is wrong, and set _verdict to ok or"
                + " spurious.",
            "Where a cell is wrong and you do not know its value, type a ?.",
            "Then list the sheet under `reviewed` in that input.");
    print(TextReport.of(lines));
    return ExitCode.DONE;
  }
}
