package dev.sunstone.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import com.google.common.io.MoreFiles;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that list rows of one port share. */
@Formats({Format.TEXT, Format.JSON, Format.CSV})
abstract class ListingCommand extends ReportCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "The most lines to list. By default CSV and JSON have all, and text a screenful.")
  private @Nullable Integer limit;

  @Mixin private PortOptions product = new PortOptions();
  @Mixin private MethodOptions method = new MethodOptions();

  /** Writes rows up to a limit, and tells whether there are more. */
  interface Form<T> {
    boolean write(T rows, int limit, Writer out) throws IOException;
  }

  /** How many lines text has by default. */
  abstract int linesForPeople();

  @Override
  final boolean gatesPorts() {
    return false;
  }

  final Product read(boolean needsPorts) {
    return needsPorts ? product.read() : product.readEvenWithoutPorts();
  }

  final Settings settings() {
    return method.settings();
  }

  final int limit() {
    if (limit != null && limit < 0) {
      throw Problem.option("--limit", "give a number of rows, from 0 up.");
    }
    return Objects.requireNonNullElse(
        limit, format() == Format.TEXT ? linesForPeople() : Integer.MAX_VALUE);
  }

  static void requireOnePort(Product product, String otherwise) {
    if (product.outputs().size() > 1) {
      String ports = Sql.list(product.outputs(), Output::name);
      throw Problem.option(
          "--port", "name one port" + otherwise + ". The ports are " + ports + ".");
    }
  }

  /** The rows wait in a file, since a run may still fail at its end, and then reports nothing. */
  final <T> CharSource spool(T rows, Form<T> form, Activity activity) {
    Path file = activity.newFolder().resolve("rows");
    try (Writer out = Files.newBufferedWriter(file)) {
      warnIfCut(form.write(rows, limit(), out));
    } catch (IOException | UncheckedIOException e) {
      String advice = ". Free some space, or point TMPDIR at another disk.";
      throw Problem.source(
          "the rows cannot be written to the scratch folder: " + e.getMessage() + advice, e);
    }
    return MoreFiles.asCharSource(file, UTF_8);
  }

  final void warnIfCut(boolean isCut) {
    if (isCut) {
      String lines = Numbers.count(limit(), "line");
      warnings().add("more-rows", "The list stops after " + lines + ". Raise --limit for more.");
    }
  }
}
