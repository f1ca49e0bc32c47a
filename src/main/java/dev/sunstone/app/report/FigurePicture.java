package dev.sunstone.app.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h4;
import static j2html.TagCreator.text;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import j2html.tags.DomContent;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;

/** Draws the figures of one column, each by its distance from today's value, on one scale. */
final class FigurePicture {
  /** Stands for the drawing when the table's width is judged. */
  private static final String ROOM = "_".repeat(22);

  private FigurePicture() {}

  static DomContent of(String column, RowList list, PortResult port, Assessment estimate) {
    List<Figure> figures =
        list.rows().stream()
            .map(row -> Figure.of(row, port))
            .filter(figure -> figure.excess() != 0 || figure.doubt() > 0)
            .toList();
    if (figures.isEmpty()) {
      return text("");
    }
    DoubleSummaryStatistics scale = new DoubleSummaryStatistics();
    scale.accept(0);
    for (Figure figure : figures) {
      Stream.of(figure.low(), figure.expected(), figure.high())
          .filter(Objects::nonNull)
          .forEach(value -> scale.accept(value - figure.today()));
    }
    Grid<Figure> grid = Grid.of(figures);
    Ord.forEach(
        Figure.keyOf(list),
        (key, i) ->
            grid.left(key.name(), row -> row.shownKey(i))
                .onPage(row -> CellDisplay.onPage(row.key().get(i))));
    grid.right("today", Figure::shownToday).left("", row -> ROOM).onPage(row -> draw(row, scale));
    return div(
            h4("Where " + column + " is furthest off"),
            Figure.withTruths(grid, estimate).html(),
            HtmlPage.aside(
                "The stroke is today's value, the dot what it should be, and the bar its range."))
        .withClass("figures");
  }

  private static DomContent draw(Figure figure, DoubleSummaryStatistics scale) {
    DoubleFunction<String> x = value -> x(value - figure.today(), scale.getMin(), scale.getMax());
    Svg svg = new Svg("svg").withClass("figure").attr("aria-hidden", "true");
    if (figure.low() != null && figure.high() != null) {
      svg.with(Svg.line("range", x.apply(figure.low()), x.apply(figure.high()), "50%", "50%"));
    }
    svg.with(Svg.line("today", x.apply(figure.today()), x.apply(figure.today()), "0", "100%"));
    return figure.expected() == null
        ? svg
        : svg.with(Svg.dot(x.apply(figure.expected()), "50%", 4));
  }

  private static String x(double distance, double least, double most) {
    return String.format(
        Locale.ROOT, "%.1f%%", most > least ? 4 + 92 * (distance - least) / (most - least) : 50);
  }
}
