package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A result for a pull request or a CI job's summary. */
public final class MarkdownReport {
  /** An underscore inside a word is no mark. */
  private static final Pattern MARK =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|#~&$!@]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|:(?=//)|(?<=www)\\.");

  private MarkdownReport() {}

  public static String render(Survey survey, @Nullable Double failUnder) {
    Assessment result = survey.estimate();
    List<String> blocks = new ArrayList<>(List.of("### " + inert(Phrases.headline(result))));
    Phrases.alarms(result, failUnder).forEach(alarm -> blocks.add("**Failed:** " + inert(alarm)));
    result.warnings().forEach(warning -> blocks.add("**Warning:** " + inert(warning.message())));
    blocks.add(table(Grid.ofPorts(result)));
    blocks.add(
        result.ports().stream()
            .flatMap(
                port ->
                    Phrases.columns(port).stream()
                        .map(column -> "- In " + inert(port.name() + ", " + column)))
            .collect(joining("\n")));
    Grid checks =
        survey.gains().isEmpty()
            ? Grid.ofChecks(result.checks().stream().filter(check -> check.flagged() > 0).toList())
            : Grid.ofGains(survey.gains());
    blocks.add(checks.rows().isEmpty() ? Phrases.NOTHING_FLAGGED : table(checks));
    blocks.add(survey.gains().isEmpty() || checks.rows().isEmpty() ? "" : Phrases.GAINS);
    blocks.add((Phrases.COUNTS + " " + Phrases.basis(result).orElse("")).strip());
    return blocks.stream().filter(block -> !block.isEmpty()).collect(joining("\n\n", "", "\n"));
  }

  public static String render(List<MeshEntry> entries) {
    return table(Grid.ofMesh(entries)) + "\n";
  }

  private static String table(Grid grid) {
    List<String> lines = new ArrayList<>(List.of(row(grid.header())));
    lines.add(
        Util.range(grid.header().size()).stream()
            .map(i -> grid.alignsRight(i) ? "--:" : "---")
            .collect(joining("|", "|", "|")));
    grid.rows().forEach(cells -> lines.add(row(cells)));
    return String.join("\n", lines);
  }

  private static String row(List<String> cells) {
    return cells.stream().map(MarkdownReport::inert).collect(joining(" | ", "| ", " |"));
  }

  private static String inert(String text) {
    return MARK.matcher(TextTable.printable(text)).replaceAll("\\\\$0");
  }
}
