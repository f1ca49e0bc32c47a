package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A result for a pull request or a CI job's summary. */
public final class MarkdownReport {
  /** An underscore inside a word is no mark. */
  private static final Pattern MARK =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|#~&$!@]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|:(?=//)|(?<=www)\\.");

  private MarkdownReport() {}

  public static String render(Survey survey, Gates gates) {
    Assessment result = survey.estimate();
    List<String> blocks = new ArrayList<>(List.of("### " + inert(Phrases.headline(result))));
    blocks.add(inert(String.join(" ", Lead.of(result))));
    Phrases.alarms(result, gates).forEach(alarm -> blocks.add("**Failed:** " + inert(alarm)));
    DoubtText.of(result).forEach(doubt -> blocks.add("**In doubt:** " + inert(doubt)));
    result.warnings().forEach(warning -> blocks.add("**Warning:** " + inert(warning.message())));
    blocks.add(result.exposures().isEmpty() ? "" : table(DbtReport.exposures(result)));
    blocks.add(table(Grid.ofPorts(result)));
    blocks.add(
        result.worstFirst().stream()
            .flatMap(
                port ->
                    Phrases.columns(port).stream()
                        .map(column -> "- In " + inert(port.name() + ", " + column)))
            .collect(joining("\n")));
    Grid checks =
        survey.gains().isEmpty()
            ? Grid.ofChecks(result.checks().stream().filter(check -> check.flagged() > 0).toList())
            : Grid.ofGains(survey.gains(), survey.ranking().isOfAllPorts());
    blocks.add(survey.gains().isEmpty() ? "" : inert(Phrases.partialRanking(result).orElse("")));
    blocks.add(checks.rows().isEmpty() ? Phrases.NOTHING_FLAGGED : table(checks));
    Grid falls = Grid.ofFalls(result, survey.gains());
    blocks.add(survey.gains().isEmpty() || falls.rows().isEmpty() ? "" : table(falls));
    blocks.add(survey.gains().isEmpty() || checks.rows().isEmpty() ? "" : Phrases.GAINS);
    blocks.add(String.join("\n", Sql.map(DbtReport.tests(result), MarkdownReport::inert)));
    blocks.add(inert(String.join(" ", Lessons.samples(result))));
    Grid findings = Lessons.findings(result);
    blocks.add(findings.rows().isEmpty() ? "" : table(findings));
    blocks.add((Phrases.COUNTS + " " + Phrases.basis(result).orElse("")).strip());
    return blocks.stream().filter(block -> !block.isEmpty()).collect(joining("\n\n", "", "\n"));
  }

  public static String render(List<MeshEntry> entries) {
    return table(Grid.ofMesh(entries)) + "\n";
  }

  static String table(Grid grid) {
    List<String> lines = new ArrayList<>(List.of(row(grid, grid.header())));
    lines.add(
        grid.usedColumns().stream()
            .map(i -> grid.alignsRight(i) ? "--:" : "---")
            .collect(joining("|", "|", "|")));
    grid.rows().forEach(cells -> lines.add(row(grid, cells)));
    return String.join("\n", lines);
  }

  private static String row(Grid grid, List<String> cells) {
    return grid.usedColumns().stream()
        .map(cells::get)
        .map(MarkdownReport::inert)
        .collect(joining(" | ", "| ", " |"));
  }

  static String inert(String text) {
    return MARK.matcher(TextTable.printable(text)).replaceAll("\\\\$0");
  }
}
