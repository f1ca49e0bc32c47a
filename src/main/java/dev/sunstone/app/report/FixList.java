package dev.sunstone.app.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.details;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.iff;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.check.CheckCount;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;

/**
 * The checks on a page, in the order in which to fix them, each with what it tests and some rows
 * that fail it.
 */
record FixList(Survey survey, Prose prose) {
  private static final int LONGEST_DEMAND = 200;
  private static final int UNFOLDED = 2;

  DomContent render() {
    List<Gain> listed = Tables.gains(survey.ranking()).items();
    if (listed.isEmpty()) {
      return p(Phrases.NOTHING_FLAGGED);
    }
    return div(
        prose.paragraphs("warning", Phrases.partialRanking(survey.estimate())),
        each(Ord.zip(listed), gain -> check(gain.e, gain.i < UNFOLDED)),
        HtmlPage.aside(Phrases.gains(survey.ranking())),
        Tables.falls(survey.ranking()).linking(prose).html());
  }

  private DomContent check(Gain gain, boolean isOpen) {
    CheckCount check = gain.check();
    Survey.Card card = requireNonNull(survey.cards().get(check.name()));
    String demand = Demands.of(card, check);
    boolean isLong = demand.length() > LONGEST_DEMAND;
    String worth =
        gain.gain() == null
            ? ""
            : gain.isHarmless() ? "harmless, " : Tables.points(gain.gain()) + " points, ";
    String task = check.missingFrom() == null ? " to fix" : " missing from " + check.missingFrom();
    String real =
        Tables.likelyReal(gain).isEmpty() ? "" : ", " + Tables.likelyReal(gain) + " likely real";
    String ports = Tables.gaining(gain, survey.ranking().isOfAllPorts());
    return details(
            summary(
                b(Tables.title(check)),
                span(worth + Tables.toFix(check) + task + real).withClass("score"),
                span(Prose.PLAIN.of(
                        isLong
                            ? StringUtils.abbreviate(demand.replace("`", ""), LONGEST_DEMAND)
                            : demand))
                    .withClass("demand")),
            iff(isLong, p(Prose.PLAIN.of(demand)).withClass("whole")),
            iff(!card.table().equals(card.subject()), p(prose.of(origin(card))).withClass("moved")),
            p(
                prose.of(
                    gain.isHarmless()
                        ? StringUtils.capitalize(ports)
                        : "Ports that gain: " + ports)),
            card.rows().map(rows -> failing(rows, card, check)).orElse(text("")))
        .withId(HtmlPage.anchor("check", check.name()))
        .withClass("card check")
        .condAttr(isOpen, "open", null);
  }

  private static String origin(Survey.Card card) {
    String cells = Sql.list(card.flagged(), column -> card.table() + "." + column.name());
    return "The check is on %s, and the fault lies in its source. It flags %s."
        .formatted(card.subject(), cells.isEmpty() ? "rows of " + card.table() : cells);
  }

  private static DomContent failing(RowList rows, Survey.Card card, CheckCount check) {
    if (rows.rows().isEmpty()) {
      return text("");
    }
    List<Column> columns = new ArrayList<>(rows.columns());
    if (check.missingFrom() != null) {
      columns.set(columns.size() - 1, new Column("rows missing", ColumnType.BIGINT));
    }
    String options =
        "`--check " + check.name() + (check.unfoundIn() == null ? "`" : " --expected`");
    RowList shown = new RowList(columns, rows.rows(), rows.isCut());
    return div(
        RowsReport.grid(shown, Column.names(card.flagged())).html(),
        iff(
            rows.isCut(),
            HtmlPage.aside("For the rest, run `sunstone rows` with " + options + ".")));
  }
}
