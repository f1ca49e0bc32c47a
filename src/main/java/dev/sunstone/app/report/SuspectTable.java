package dev.sunstone.app.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h4;
import static j2html.TagCreator.mark;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.Survey;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Scale;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A port's suspect rows on a page, in plain words, with each doubtful cell marked. */
final class SuspectTable {
  private static final String EXPECTED = "_expected_";

  private final RowList list;
  private final List<String> names;

  /** The port's own columns come first, and then its type, track, chance and checks. */
  private final int width;

  private final PortResult port;

  /** The figures that the page shows nearby, with the names of their key. */
  private final Collection<RowList> figures;

  SuspectTable(Survey.Samples samples, PortResult port) {
    this.list = RowsReport.inPlainWords(samples.suspects());
    this.names = Column.names(list.columns());
    this.width = names.lastIndexOf("_type");
    this.port = port;
    this.figures = samples.figures().values();
  }

  DomContent render(Prose prose) {
    if (list.rows().isEmpty()) {
      return text("");
    }
    Grid<List<@Nullable String>> grid = Grid.of(list.rows());
    grid.left("the row is", row -> String.valueOf(row.get(width))).right("chance", this::chance);
    for (int column : Util.range(width)) {
      boolean isNumeric = list.columns().get(column).type().isNumeric();
      grid.column(
              names.get(column),
              isNumeric,
              row -> CellDisplay.brief(cell(row, column)) + likely(row, column))
          .onPage(row -> marked(row, column));
    }
    Function<List<@Nullable String>, String> checks = row -> String.valueOf(row.get(width + 3));
    grid.left("because of", checks).onPage(checks.andThen(prose::of));
    String heading =
        list.isCut() ? "The " + list.rows().size() + " likeliest suspect rows" : "Suspect rows";
    String legend =
        "A marked cell is in doubt. After an arrow comes what a number is expected to be.";
    return div(h4(heading), grid.html(), HtmlPage.aside(legend)).withClass("suspects");
  }

  private DomContent marked(List<@Nullable String> row, int column) {
    DomContent cell = CellDisplay.onPage(cell(row, column));
    return span(isDoubtful(row, column) ? mark(cell) : cell, text(likely(row, column)));
  }

  /** Identical rows are one line, whose chances add up. */
  private String chance(List<@Nullable String> row) {
    double chance = Double.parseDouble(requireNonNull(row.get(width + 2)));
    return chance > 1 ? Numbers.count(chance, "row") : Numbers.percent(chance);
  }

  private boolean isDoubtful(List<@Nullable String> row, int column) {
    return (", " + row.get(width + 1) + ", ").contains(", " + names.get(column) + ", ");
  }

  private String cell(List<@Nullable String> row, int column) {
    String cell = row.get(column);
    if (cell == null && isDoubtful(row, column) && "missing".equals(row.get(width))) {
      return "unknown";
    }
    return cell != null
            && list.columns().get(column).type().isNumeric()
            && Figure.number(cell) != null
        ? port.scaleOf(names.get(column)).inFull(new BigDecimal(cell))
        : CellDisplay.shown(cell);
  }

  /**
   * The expected value after an arrow. The list has its mean over the repairs that make the row
   * wrong, and a figure that over all. Where the page has the figure, it serves here too.
   */
  private String likely(List<@Nullable String> row, int column) {
    Double value = expectedAt(column) > width ? Figure.number(row.get(expectedAt(column))) : null;
    Scale scale = port.scaleOf(names.get(column));
    if (value == null || scale == Scale.LABEL) {
      return "";
    }
    double today = Objects.requireNonNullElse(Figure.number(row.get(column)), 0.0);
    String own =
        scale.within(value, Math.min(Math.abs(value) / 10, Math.abs(value - today)))
            + (Double.parseDouble(requireNonNull(row.get(width + 2))) < 1
                ? " if " + row.get(width)
                : "");
    String shown = figure(row, column).map(Figure::shownTruth).orElse(own);
    return shown.equals(cell(row, column)) ? "" : " → " + shown;
  }

  private Optional<Figure> figure(List<@Nullable String> row, int column) {
    for (RowList own : figures) {
      List<String> key =
          Figure.keyOf(own).stream()
              .map(part -> names.indexOf(part.name()))
              .map(at -> at < 0 ? "" : CellDisplay.shown(row.get(at)))
              .toList();
      for (Figure figure : Sql.map(own.rows(), line -> Figure.of(line, port))) {
        if (figure.column().equals(names.get(column)) && figure.key().equals(key)) {
          return Optional.of(figure);
        }
      }
    }
    return Optional.empty();
  }

  private int expectedAt(int column) {
    return names.lastIndexOf(EXPECTED + names.get(column));
  }
}
