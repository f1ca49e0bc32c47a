package dev.sunstone.app.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CharSource;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands with a report share: its form, and where it goes. */
@Formats({Format.TEXT, Format.JSON})
abstract class WritingCommand extends SunstoneCommand {
  /** {@link Commands} gives it the help that fits the command. */
  @Option(names = "--format", paramLabel = "FORMAT")
  private @Nullable Format format;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Writes the report here, not to standard output.")
  private @Nullable Path output;

  /** Does the work and writes the report, and gives the exit code. */
  abstract int operate(Activity activity);

  /** The default comes first. */
  final List<Format> formats() {
    return List.of(requireNonNull(getClass().getAnnotation(Formats.class)).value());
  }

  @Override
  final int execute(Activity activity) {
    formatAmong(formats());
    if (output != null) {
      OutputFile.requireFolder(output);
    }
    return operate(activity);
  }

  final Format format() {
    return formatAmong(formats());
  }

  final Format formatAmong(List<Format> offered) {
    Format chosen = Objects.requireNonNullElse(format, offered.get(0));
    if (!offered.contains(chosen)) {
      String others = Sql.list(offered, Format::toString);
      throw Problem.option(
          "--format", "this report has no " + chosen + " form. Give one of " + others + ".");
    }
    return chosen;
  }

  final void report(List<String> lines, ObjectNode fields, Warnings warnings) {
    warnings.list().forEach(this::warn);
    String report =
        format() == Format.JSON ? JsonReport.render(fields, warnings.list()) : TextReport.of(lines);
    write(CharSource.wrap(report));
  }

  /** Prints the warnings so far, and then the report. */
  final void write(String report) {
    printWarnings();
    write(CharSource.wrap(report));
  }

  final void write(CharSource report) {
    if (output == null) {
      print(report);
    } else {
      OutputFile.replace(output, report);
    }
  }
}
