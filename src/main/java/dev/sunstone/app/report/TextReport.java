package dev.sunstone.app.report;

import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.check.CheckCount;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** The form of a result that people read: the answer first, then the ports, then the checks. */
public final class TextReport {
  private final Assessment result;
  private final List<String> lines = new ArrayList<>();

  private TextReport(Assessment result) {
    this.result = result;
  }

  public static String render(Assessment result) {
    TextReport report = new TextReport(result);
    boolean hasNumbers = result.kind() != Assessment.Kind.PLAN_ONLY;
    report.paragraph(Sql.concat(List.of(Phrases.headline(result)), Lead.abovePorts(result)));
    report.paragraph(DoubtText.of(result));
    if (hasNumbers) {
      report.paragraph(
          result.exposures().isEmpty() ? List.of() : DbtReport.exposures(result).lines());
      report.paragraph(Grid.ofPorts(result).lines());
    }
    result.worstFirst().stream()
        .filter(port -> port.weight() > 0 || port.error() != null || port.plan() != null)
        .forEach(report::port);
    report.lines.add("");
    if (hasNumbers) {
      // A dbt project has hundreds of tests, most of which pass.
      List<CheckCount> checks =
          result.checks().stream()
              .filter(check -> result.dbt() == null || check.flagged() > 0)
              .toList();
      report.paragraph(checks.isEmpty() ? List.of() : Grid.ofChecks(checks).lines());
      report.paragraph(DbtReport.tests(result));
      report.reviews();
      report.priors();
      report.footer();
    }
    return report.text();
  }

  /** The checks in the order in which to fix them. */
  public static String render(Ranking ranking) {
    TextReport report = new TextReport(ranking.estimate());
    report.paragraph(
        List.of(Phrases.headline(ranking.estimate()), Phrases.coverage(ranking.estimate(), true)));
    ranking.estimate().ports().stream()
        .filter(port -> port.error() != null)
        .forEach(port -> report.paragraph(List.of(Phrases.failure(port))));
    report.paragraph(DoubtText.of(ranking.estimate()));
    Grid gains = Grid.ofGains(ranking.gains(), ranking.isOfAllPorts());
    if (gains.rows().isEmpty()) {
      report.lines.add(Phrases.NOTHING_FLAGGED);
    } else {
      report.paragraph(Phrases.partialRanking(ranking.estimate()).stream().toList());
      report.paragraph(gains.lines());
      Grid falls = Grid.ofFalls(ranking.estimate(), ranking.gains());
      report.paragraph(falls.rows().isEmpty() ? List.of() : falls.lines());
      report.paragraph(
          List.of(
              Phrases.GAINS,
              "To list the cells to fix, run `sunstone rows` with --check NAME."
                  + (ranking.estimate().reviews().isEmpty()
                      ? ""
                      : " Errors that no check finds need a new check first.")));
    }
    return report.text();
  }

  /** The products of a mesh, the weakest first. */
  public static String render(List<MeshEntry> entries) {
    return String.join("\n", Grid.ofMesh(entries).lines()) + "\n";
  }

  private String text() {
    return of(lines);
  }

  /** Lines in which no text of the user's can move the cursor. */
  public static String of(List<String> lines) {
    return lines.stream()
            .map(TextTable::printable)
            .collect(joining("\n"))
            .replaceAll("\n{3,}", "\n\n")
            .strip()
        + "\n";
  }

  private void paragraph(List<String> some) {
    lines.addAll(some);
    lines.add("");
  }

  private void port(PortResult port) {
    if (port.error() != null) {
      lines.add(Phrases.failure(port));
      return;
    }
    lines.add(port.name() + ", " + Phrases.method(port, result.kind()));
    if (port.isInDoubt()) {
      lines.add(
          "  "
              + DoubtText.CANNOT_TELL
              + (port.plan() == null
                  ? ""
                  : ", so these counts are only of the damage that was followed"));
    }
    Phrases.columns(port).forEach(column -> lines.add("  " + column));
    // With one port, the lead has named them.
    Phrases.unchecked(port)
        .filter(any -> result.ports().size() > 1 && result.kind() != Assessment.Kind.AUDIT)
        .ifPresent(columns -> lines.add("  " + columns));
    if (port.plan() != null) {
      lines.add("");
      paragraph(PlanText.lines(port.plan()));
    }
  }

  private void reviews() {
    paragraph(Lessons.samples(result));
    Grid findings = Lessons.findings(result);
    paragraph(findings.rows().isEmpty() ? List.of() : findings.lines());
  }

  private void priors() {
    paragraph(
        result.priors().stream()
            .filter(prior -> !prior.isDeclared() && !prior.given().isEmpty())
            .map(
                prior ->
                    "Learned for %s: given: {%s: [%s]}"
                        .formatted(
                            prior.table(),
                            YamlText.scalar(prior.column()),
                            Sql.list(prior.given(), YamlText::scalar)))
            .toList());
  }

  private void footer() {
    lines.add(Phrases.COUNTS);
    Phrases.basis(result).ifPresent(lines::add);
    if (result.kind() != Assessment.Kind.ESTIMATE) {
      return;
    }
    if (result.ports().stream().anyMatch(port -> !port.figuresOff().isEmpty())) {
      lines.add("To see what each number should be, run `sunstone figures` with --port NAME.");
    }
    if (result.hasNoKnownDamage()) {
      lines.add(
          "To see what an error would do, and whether a check would catch it, run `sunstone"
              + " whatif`.");
    }
    if (result.quality() != null && result.quality() < 1) {
      lines.add("To see which check to fix first, run `sunstone blame` on this product.");
    }
  }
}
