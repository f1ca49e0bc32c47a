package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Listed;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rows",
    description =
        "Which rows are suspect, in which cells, how likely, and because of which checks?")
final class RowsCommand extends ListingCommand {

  @Option(
      names = "--check",
      paramLabel = "NAME",
      description = "Lists the input rows that this check flags, in place of a port's.")
  private @Nullable String check;

  @Option(names = "--all", description = "Also lists the rows that are right.")
  private boolean all;

  @Option(names = "--expected", description = "Adds the expected value of each wrong number.")
  private boolean expected;

  @Override
  int linesForPeople() {
    return 50;
  }

  @Override
  Answer run(Assessor assessor, Format format) {
    int most = limit();
    Product read = read();
    Function<RowSource, CharSource> render =
        rows ->
            switch (format) {
              case CSV -> spool(rows, RowsReport::csv, assessor.activity());
              case JSON -> spool(rows, RowsReport::json, assessor.activity());
              default -> text(rows.list(most));
            };
    if (check != null) {
      if (expected) {
        throw Problem.option(
            "--expected",
            "this goes with a port's rows, and --check lists an input's. Leave one out.");
      }
      CharSource rows = assessor.flaggedRows(read, Text.option("--check", check), render);
      return new Answer(List.of(), List.of(), warnings -> rows);
    }
    requireOnePort(read, ", or a --check");
    Set<SuspectRows.Extra> extras = EnumSet.of(SuspectRows.Extra.CHECKS);
    if (all) {
      extras.add(SuspectRows.Extra.RIGHT_ROWS);
    }
    if (expected) {
      extras.add(SuspectRows.Extra.EXPECTED);
    }
    Listed<CharSource> suspects = assessor.rows(read, settings(), extras, render);
    CharSource rows = suspects.rows().orElse(CharSource.empty());
    return new Answer(List.of(suspects.estimate()), List.of(), warnings -> rows);
  }

  private CharSource text(RowList list) {
    warnIfCut(list.isCut());
    return CharSource.wrap(RowsReport.text(check == null ? RowsReport.inPlainWords(list) : list));
  }
}
