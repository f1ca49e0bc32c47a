package dev.sunstone.app.cli;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Suspects;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.syntax.Sql;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rows",
    description =
        "Which rows are suspect, in which cells, how likely, and because of which checks?")
final class RowsCommand extends ReportCommand {
  private static final int ROWS_FOR_PEOPLE = 50;

  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  @Option(
      names = "--check",
      paramLabel = "NAME",
      description = "Lists the input rows that this check flags, in place of a port's.")
  private @Nullable String check;

  @Option(names = "--all", description = "Also lists the rows that are right.")
  private boolean all;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most rows to list. Default: 50 as text, and else all.")
  private @Nullable Integer limit;

  @Override
  List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.CSV);
  }

  @Override
  boolean gatesPorts() {
    return false;
  }

  @Override
  Answer run(Assessor assessor, Format format) {
    if (limit != null && limit < 0) {
      throw Problem.input(Place.option("--limit"), "give a number of rows, from 0 up.");
    }
    int most =
        Objects.requireNonNullElse(
            limit, format == Format.TEXT ? ROWS_FOR_PEOPLE : Integer.MAX_VALUE);
    Product read = product.read();
    if (check != null) {
      RowList rows = assessor.flaggedRows(read, new Text(check, Place.option("--check")), most);
      return new Answer(List.of(), warnings -> render(rows, format));
    }
    if (read.outputs().size() > 1) {
      throw Problem.input(
          Place.option("--port"),
          "name one port, or a --check. The ports are "
              + Sql.list(read.outputs(), Output::name)
              + ".");
    }
    Suspects suspects = assessor.rows(read, method.settings(), all, most);
    return new Answer(
        List.of(suspects.estimate()),
        warnings -> suspects.rows().map(rows -> render(rows, format)).orElse(""));
  }

  private static String render(RowList rows, Format format) {
    return switch (format) {
      case JSON -> RowsReport.json(rows);
      case CSV -> RowsReport.csv(rows);
      default -> RowsReport.text(rows);
    };
  }
}
