package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import com.google.common.io.MoreFiles;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.app.report.RowWriter;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands that list rows of one port share. */
abstract class ListingCommand extends ReportCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most lines to list. Default: all, and as text only the first.")
  private @Nullable Integer limit;

  /** Opens a form in which rows are written one by one. */
  interface Form {
    RowWriter open(Writer out) throws IOException;
  }

  /** How many lines text has by default. */
  abstract int linesForPeople();

  @Override
  final List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON, Format.CSV);
  }

  @Override
  final boolean gatesPorts() {
    return false;
  }

  final int limit() {
    if (limit != null && limit < 0) {
      throw Problem.input(Place.option("--limit"), "give a number of rows, from 0 up.");
    }
    return Objects.requireNonNullElse(
        limit, format() == Format.TEXT ? linesForPeople() : Integer.MAX_VALUE);
  }

  static void requireOnePort(Product product, String otherwise) {
    if (product.outputs().size() > 1) {
      throw Problem.input(
          Place.option("--port"),
          "name one port"
              + otherwise
              + ". The ports are "
              + Sql.list(product.outputs(), Output::name)
              + ".");
    }
  }

  /** The rows wait in a file, since a run may still fail at its end, and then reports nothing. */
  final CharSource spool(RowSource rows, Form form, Activity activity) {
    Path file = activity.newFolder().resolve("rows");
    try (Writer out = Files.newBufferedWriter(file);
        RowWriter writer = form.open(out)) {
      warnIfCut(rows.read(limit(), Failable.asConsumer(writer::add)));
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

  final void warnIfCut(boolean isCut) {
    if (isCut) {
      warnings()
          .add(
              "more-rows",
              "The list stops after "
                  + Numbers.count(limit(), "line")
                  + ". Raise --limit for more.");
    }
  }
}
