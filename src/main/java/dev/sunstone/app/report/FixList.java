package dev.sunstone.app.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.mark;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.util.List;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * The checks on a page, in the order in which to fix them, each with what it tests and some rows
 * that fail it.
 */
record FixList(Survey survey) {
  private static final int UNFOLDED = 2;

  DomContent render() {
    List<Gain> listed = survey.gains().stream().filter(Gain::isWorthListing).toList();
    if (listed.isEmpty()) {
      return p(Phrases.NOTHING_FLAGGED);
    }
    List<List<String>> lines = Grid.ofGains(listed, survey.ranking().isOfAllPorts()).rows();
    Grid falls = Grid.ofFalls(survey.estimate(), survey.gains());
    return div(
        each(
            Phrases.partialRanking(survey.estimate()).stream().toList(),
            caveat -> p(caveat).withClass("warning")),
        each(Ord.zip(listed), gain -> check(gain.e, lines.get(gain.i), gain.i < UNFOLDED)),
        HtmlPage.aside(Phrases.GAINS),
        falls.rows().isEmpty() ? text("") : HtmlPage.grid(falls));
  }

  /** Takes the check's line of {@link Grid#ofGains}. */
  private DomContent check(Gain gain, List<String> line, boolean isOpen) {
    Survey.Evidence evidence = requireNonNull(survey.evidence().get(gain.check().name()));
    String missingFrom = gain.check().missingFrom();
    return details(
            summary(
                b(line.get(0)),
                span((gain.gain() == null
                            ? ""
                            : gain.isHarmless() ? "harmless, " : line.get(1) + " points, ")
                        + line.get(2)
                        + (missingFrom == null ? " to fix" : " missing from " + missingFrom))
                    .withClass("score"),
                span(Demands.of(evidence, gain.check())).withClass("demand")),
            p(
                gain.isHarmless()
                    ? StringUtils.capitalize(line.get(3))
                    : "Ports that gain: " + line.get(3)),
            evidence
                .rows()
                .map(rows -> failing(rows, evidence, missingFrom != null))
                .orElse(text("")))
        .withId(HtmlPage.anchor("check", gain.check().name()))
        .withClass("card check")
        .condAttr(isOpen, "open", null);
  }

  private static DomContent failing(RowList rows, Survey.Evidence evidence, boolean areMissing) {
    Grid cells = RowsReport.grid(rows);
    HtmlTable table =
        new HtmlTable(
            !areMissing
                ? cells
                : new Grid(
                    cells.alignments(),
                    Sql.concat(Util.skipLast(cells.header()), "rows missing"),
                    cells.rows()));
    Ord.forEach(
        cells.header(),
        (name, column) -> {
          if (evidence.flagged().contains(name)) {
            Ord.forEach(cells.rows(), (row, at) -> table.set(at, column, mark(row.get(column))));
          }
        });
    return div(
        table.render(),
        rows.isCut()
            ? HtmlPage.aside("For the rest, run `sunstone rows` with --check and its name.")
            : text(""));
  }
}
