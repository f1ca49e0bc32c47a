package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Listed;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.analysis.rows.SuspectRows;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Product;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rows",
    description =
        "Which rows are suspect, in which cells, how likely, and because of which checks?")
final class RowsCommand extends ListingCommand {
  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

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
    Product read = product.read();
    Function<RowSource, CharSource> render =
        rows ->
            switch (format) {
              case CSV ->
                  spool(rows, out -> RowsReport.csv(rows.columns(), out), assessor.activity());
              case JSON ->
                  spool(rows, out -> RowsReport.json(rows.columns(), out), assessor.activity());
              default -> text(rows.list(most));
            };
    if (check != null) {
      if (expected) {
        throw Problem.input(
            Place.option("--expected"),
            "this goes with a port's rows, and --check lists an input's. Leave one out.");
      }
      CharSource rows =
          assessor.flaggedRows(read, new Text(check, Place.option("--check")), render);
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
    Listed<CharSource> suspects = assessor.rows(read, method.settings(), extras, render);
    return new Answer(
        List.of(suspects.estimate()),
        List.of(),
        warnings -> suspects.rows().orElse(CharSource.empty()));
  }

  private CharSource text(RowList list) {
    warnIfCut(list.isCut());
    return CharSource.wrap(RowsReport.text(check == null ? RowsReport.inPlainWords(list) : list));
  }
}
