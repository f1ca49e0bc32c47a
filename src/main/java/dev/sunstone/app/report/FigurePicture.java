package dev.sunstone.app.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h4;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * The figures of one column, each drawn by its distance from today's value. They share one scale.
 */
final class FigurePicture {
  /** Stands for the drawing when the table's width is judged. */
  private static final String ROOM = "_".repeat(22);

  private final String column;
  private final List<Column> key;
  private final List<Figure> figures;
  private final String rangeTitle;
  private final double least;
  private final double most;

  FigurePicture(String column, RowList list, Assessment estimate) {
    this.rangeTitle = RangeText.title(estimate);
    this.column = column;
    this.key = Util.skipLast(list.columns(), Figures.FIELDS.size());
    this.figures =
        list.rows().stream()
            .map(Figure::of)
            .filter(figure -> figure.excess() != 0 || figure.doubt() > 0)
            .toList();
    DoubleSummaryStatistics distances =
        figures.stream()
            .flatMap(
                figure ->
                    Stream.of(figure.low(), figure.expected(), figure.high())
                        .filter(Objects::nonNull)
                        .map(value -> value - figure.today()))
            .mapToDouble(Double::doubleValue)
            .summaryStatistics();
    this.least = Math.min(0, distances.getMin());
    this.most = Math.max(0, distances.getMax());
  }

  DomContent render() {
    if (figures.isEmpty()) {
      return text("");
    }
    boolean showsChances =
        figures.stream().anyMatch(figure -> figure.exists() < 1 || !figure.isPresent());
    HtmlTable table =
        new HtmlTable(
            new Grid(
                "l".repeat(key.size()) + "rlrrll",
                Sql.concat(
                    Column.names(key),
                    "today",
                    "",
                    "should be",
                    figures.stream().allMatch(figure -> figure.shownRange().isEmpty())
                        ? ""
                        : rangeTitle,
                    "off by",
                    showsChances ? "the row belongs" : ""),
                figures.stream()
                    .map(
                        figure ->
                            Sql.concat(
                                Sql.map(figure.key(), cell -> StringUtils.abbreviate(cell, 60)),
                                figure.shownToday(),
                                ROOM,
                                figure.shownTruth(),
                                figure.shownRange(),
                                figure.offBy(),
                                showsChances ? figure.chance() : ""))
                    .toList()));
    Ord.forEach(figures, (figure, row) -> table.set(row, key.size() + 1, drawing(figure)));
    return div(
            h4("Where " + column + " is furthest off"),
            table.render(),
            HtmlPage.aside(
                "The stroke is today's value, the dot what it should be, and the bar its range."))
        .withClass("figures");
  }

  private DomContent drawing(Figure figure) {
    ContainerTag<?> svg = tag("svg");
    svg.withClass("figure").attr("aria-hidden", "true");
    if (figure.low() != null && figure.high() != null) {
      svg.with(
          tag("line")
              .withClass("range")
              .attr("x1", x(figure.low() - figure.today()))
              .attr("x2", x(figure.high() - figure.today()))
              .attr("y1", "50%")
              .attr("y2", "50%"));
    }
    svg.with(
        tag("line")
            .withClass("today")
            .attr("x1", x(0))
            .attr("x2", x(0))
            .attr("y1", 0)
            .attr("y2", "100%"));
    if (figure.expected() != null) {
      svg.with(
          tag("circle")
              .attr("cx", x(figure.expected() - figure.today()))
              .attr("cy", "50%")
              .attr("r", 4));
    }
    return svg;
  }

  private String x(double distance) {
    return String.format(
        Locale.ROOT, "%.1f%%", most > least ? 4 + 92 * (distance - least) / (most - least) : 50);
  }
}
