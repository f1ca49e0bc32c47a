package dev.sunstone.app.report;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.check.CheckCount;
import dev.sunstone.check.ColumnPrior;
import dev.sunstone.product.YamlText;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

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
      report.paragraph(DbtReport.exposures(result).lines());
      report.paragraph(Tables.ports(result).lines());
      report.paragraph(Sql.concat(Phrases.terms(result), Phrases.legend(result)));
    }
    result.worstFirst().stream()
        .filter(port -> port.weight() > 0 || port.error() != null || port.plan() != null)
        .forEach(report::port);
    report.lines.add("");
    if (hasNumbers) {
      // A dbt project has hundreds of tests, most of which pass.
      Predicate<CheckCount> isListed = check -> result.dbt() == null || check.flagged() > 0;
      report.paragraph(Tables.checks(result.checks().stream().filter(isListed).toList()).lines());
      report.paragraph(GroundsReport.cells(result));
      report.paragraph(DbtReport.tests(result));
      report.paragraph(Lessons.samples(result));
      report.paragraph(Lessons.findings(result).lines());
      report.priors();
      report.footer();
    }
    return of(report.lines);
  }

  /** The checks in the order in which to fix them. */
  public static String render(Ranking ranking) {
    Assessment result = ranking.estimate();
    TextReport report = new TextReport(result);
    report.paragraph(List.of(Phrases.headline(result), Phrases.coverage(result, true)));
    result.ports().stream()
        .filter(port -> port.error() != null)
        .forEach(port -> report.paragraph(List.of(Phrases.failure(port))));
    report.paragraph(DoubtText.of(result));
    report.paragraph(GroundsReport.open(result));
    List<String> gains = Tables.gains(ranking).lines();
    if (gains.isEmpty()) {
      return of(Sql.concat(report.lines, Phrases.NOTHING_FLAGGED));
    }
    report.paragraph(Phrases.partialRanking(result));
    report.paragraph(gains);
    report.paragraph(Tables.falls(ranking).lines());
    String next =
        "To list the cells to fix, run `sunstone rows` with --check NAME --expected."
            + (result.reviews().isEmpty()
                ? ""
                : " For errors that no check finds, the name is TABLE.COLUMN.unfound.");
    return of(Sql.concat(report.lines, Phrases.gains(ranking), next));
  }

  /** The products of a mesh, the weakest first. */
  public static String render(List<MeshEntry> entries) {
    return String.join("\n", Tables.mesh(entries).lines()) + "\n";
  }

  /** Users' text must not move the cursor or break a line. */
  static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  /** Printable lines, with at most one blank line in a row. */
  public static String of(List<String> lines) {
    String text = String.join("\n", Sql.map(lines, TextReport::printable));
    return text.replaceAll("\n{3,}", "\n\n").strip() + "\n";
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
      String caveat = ", so these counts are only of the damage that was followed";
      lines.add("  " + DoubtText.CANNOT_TELL + (port.plan() == null ? "" : caveat));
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

  private void priors() {
    for (ColumnPrior prior : result.priors()) {
      if (!prior.isDeclared() && !prior.given().isEmpty()) {
        String column = YamlText.scalar(prior.column());
        String given = Sql.list(prior.given(), YamlText::scalar);
        lines.add("Learned for %s: given: {%s: [%s]}".formatted(prior.table(), column, given));
      }
    }
    lines.add("");
  }

  private void footer() {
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
