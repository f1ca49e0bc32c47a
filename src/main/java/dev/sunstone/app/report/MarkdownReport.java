package dev.sunstone.app.report;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.check.CheckCount;
import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;

/** A result for a pull request or a CI job's summary. */
public final class MarkdownReport {
  private MarkdownReport() {}

  public static String render(Ranking ranking, Gates gates) {
    Assessment result = ranking.estimate();
    List<String> columns = new ArrayList<>();
    for (PortResult port : result.worstFirst()) {
      Phrases.columns(port).forEach(column -> columns.add(port.name() + ", " + column));
    }
    Markdown page =
        new Markdown(Phrases.headline(result))
            .paragraph(Lead.of(result))
            .labelled("Failed", Phrases.alarms(result, gates))
            .labelled("In doubt", DoubtText.of(result))
            .labelled("Warning", Sql.map(result.warnings(), Warning::message))
            .raw(DbtReport.exposures(result).markdown())
            .raw(Tables.ports(result).markdown())
            .lines("- In ", columns);
    if (ranking.gains().isEmpty()) {
      List<CheckCount> flagging =
          result.checks().stream().filter(check -> check.flagged() > 0).toList();
      // A run may have been stopped before its checks were done.
      String none = result.howStopped().isPresent() ? "" : Phrases.NOTHING_FLAGGED;
      page.raw(flagging.isEmpty() ? none : Tables.checks(flagging).markdown());
    } else {
      String gains = Tables.gains(ranking).markdown();
      page.paragraph(Phrases.partialRanking(result))
          .raw(gains.isEmpty() ? Phrases.NOTHING_FLAGGED : gains)
          .raw(Tables.falls(ranking).markdown())
          .raw(gains.isEmpty() ? "" : Phrases.gains(ranking));
    }
    return page.paragraph(GroundsReport.cells(result))
        .lines("", DbtReport.tests(result))
        .paragraph(Lessons.samples(result))
        .raw(Lessons.findings(result).markdown())
        .raw(String.join(" ", Sql.concat(Phrases.terms(result), Phrases.legend(result))))
        .raw(Phrases.basis(result).orElse(""))
        .toString();
  }

  public static String render(List<MeshEntry> entries) {
    return Tables.mesh(entries).markdown() + "\n";
  }
}
