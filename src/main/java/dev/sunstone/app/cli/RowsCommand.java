package dev.sunstone.app.cli;

import com.google.common.io.CharSource;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.Listed;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.analysis.fix.Fixes;
import dev.sunstone.analysis.fix.Worklist;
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
@Formats({Format.TEXT, Format.JSON, Format.CSV, Format.SQL})
final class RowsCommand extends ListingCommand {

  @Option(
      names = "--check",
      paramLabel = "NAME",
      description = "Lists the input rows that this check flags, in place of a port's.")
  private @Nullable String check;

  @Option(
      names = "--input",
      paramLabel = "TABLE",
      description = "With --format sql, cleans this input of what all its checks find.")
  private @Nullable String input;

  @Option(names = "--all", description = "Also lists the rows that are right.")
  private boolean all;

  @Option(
      names = "--expected",
      description =
          "Adds the expected value of each wrong number. With --check, suggests a fix for each"
              + " row.")
  private boolean expected;

  @Override
  int linesForPeople() {
    return 50;
  }

  @Override
  Answer run(Assessor assessor, Format format) {
    int most = limit();
    Product read = read(check == null && input == null);
    if (format == Format.SQL || input != null) {
      return plain(CharSource.wrap(assessor.fixing(read, settings(), cleaning(format))));
    }
    Function<RowSource, CharSource> render =
        rows ->
            switch (format) {
              case CSV -> spool(rows, RowsReport::csv, assessor.activity());
              case JSON -> spool(rows, RowsReport::json, assessor.activity());
              default -> text(rows.list(most));
            };
    if (check != null) {
      Text name = Text.option("--check", check);
      Function<Worklist, CharSource> advise =
          work ->
              format == Format.TEXT
                  ? CharSource.concat(
                      CharSource.wrap(RowsReport.rewrites(work.rewrites().get())),
                      render.apply(work.rows()))
                  : render.apply(work.rows());
      return plain(
          expected
              ? assessor.fixing(read, settings(), fixes -> advise.apply(fixes.listed(name)))
              : assessor.flaggedRows(read, name, render));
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

  private Function<Fixes, String> cleaning(Format format) {
    String oneCheck = check;
    String table = input;
    if (format != Format.SQL) {
      throw Problem.option("--input", "this goes with --format sql. To list rows, name a --check.");
    } else if (oneCheck != null && table == null) {
      return fixes -> fixes.sqlForCheck(Text.option("--check", oneCheck));
    } else if (oneCheck == null && table != null) {
      return fixes -> fixes.sqlForInput(Text.option("--input", table));
    }
    throw Problem.option(
        "--format", "SQL cleans an input. Name either one --check or one --input.");
  }

  private static Answer plain(CharSource report) {
    return new Answer(List.of(), List.of(), warnings -> report);
  }

  private CharSource text(RowList list) {
    warnIfCut(list.isCut());
    return CharSource.wrap(
        RowsReport.text(
            check == null
                ? RowsReport.inPlainWords(list)
                : expected ? RowsReport.asAdvice(list) : list));
  }
}
