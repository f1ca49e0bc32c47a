package dev.sunstone.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CharSource;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.app.report.TextReport;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Warnings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the commands with a report share: its form, and where it goes. */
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
  List<Format> formats() {
    return List.of(Format.TEXT, Format.JSON);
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
    chosen.requireAmong(offered);
    return chosen;
  }

  final void report(List<String> lines, ObjectNode fields, Warnings warnings) {
    warnings.list().forEach(this::warn);
    write(
        format() == Format.JSON
            ? JsonReport.render(fields, warnings.list())
            : TextReport.of(lines));
  }

  final void write(String report) {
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
