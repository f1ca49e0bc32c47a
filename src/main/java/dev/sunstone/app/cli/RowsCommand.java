package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import com.google.common.io.MoreFiles;
import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.analysis.assess.Suspects;
import dev.sunstone.app.report.RowWriter;
import dev.sunstone.app.report.RowsReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.syntax.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;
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
    Function<RowSource, CharSource> render =
        rows -> render(rows, most, format, assessor.activity());
    if (check != null) {
      CharSource rows =
          assessor.flaggedRows(read, new Text(check, Place.option("--check")), render);
      return new Answer(List.of(), List.of(), warnings -> rows);
    }
    if (read.outputs().size() > 1) {
      throw Problem.input(
          Place.option("--port"),
          "name one port, or a --check. The ports are "
              + Sql.list(read.outputs(), Output::name)
              + ".");
    }
    Suspects<CharSource> suspects = assessor.rows(read, method.settings(), all, render);
    return new Answer(
        List.of(suspects.estimate()),
        List.of(),
        warnings -> suspects.rows().orElse(CharSource.empty()));
  }

  /** The rows wait in a file, since a run may still fail at its end, and then reports nothing. */
  private CharSource render(RowSource rows, int most, Format format, Activity activity) {
    if (format == Format.TEXT) {
      RowList list = rows.list(most);
      warnIfCut(list.isCut(), most);
      return CharSource.wrap(RowsReport.text(list));
    }
    Path file = activity.newFolder().resolve("rows");
    try (Writer out = Files.newBufferedWriter(file);
        RowWriter writer =
            format == Format.CSV
                ? RowsReport.csv(rows.columns(), out)
                : RowsReport.json(rows.columns(), out)) {
      warnIfCut(rows.read(most, Failable.asConsumer(writer::add)), most);
    } catch (IOException | UncheckedIOException e) {
      throw Problem.of(
          Problem.Kind.SOURCE,
          "the rows cannot be written to the scratch folder: "
              + e.getMessage()
              + ". Free some space, or point TMPDIR at another disk.",
          e);
    }
    return MoreFiles.asCharSource(file, UTF_8);
  }

  private void warnIfCut(boolean isCut, int most) {
    if (isCut) {
      warnings()
          .add("more-rows", "Only the first " + most + " rows are listed. Raise --limit for more.");
    }
  }
}
