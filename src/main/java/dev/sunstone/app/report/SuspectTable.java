package dev.sunstone.app.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h4;
import static j2html.TagCreator.mark;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.sql.Column;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A port's suspect rows on a page, in plain words, with each doubtful cell marked. */
final class SuspectTable {
  private static final String EXPECTED = "_expected_";

  private final RowList list;
  private final List<String> names;

  /** The port's own columns come first, and then its type, track, chance and checks. */
  private final int width;

  SuspectTable(RowList labelled) {
    this.list = RowsReport.inPlainWords(labelled);
    this.names = Column.names(list.columns());
    this.width = names.lastIndexOf("_type");
  }

  DomContent render() {
    if (list.rows().isEmpty()) {
      return text("");
    }
    Grid<List<@Nullable String>> grid = Grid.of(list.rows());
    grid.left("the row is", row -> String.valueOf(row.get(width))).right("chance", this::chance);
    for (int column : Util.range(width)) {
      boolean isNumeric = list.columns().get(column).type().isNumeric();
      grid.column(names.get(column), isNumeric, row -> cell(row, column) + likely(row, column))
          .onPage(row -> marked(row, column));
    }
    grid.left("because of", row -> String.valueOf(row.get(width + 3)));
    String heading =
        list.isCut() ? "The " + list.rows().size() + " likeliest suspect rows" : "Suspect rows";
    String legend =
        "A marked cell is in doubt. After an arrow comes what a number is expected to be, if it is"
            + " wrong.";
    return div(h4(heading), grid.html(), HtmlPage.aside(legend)).withClass("suspects");
  }

  private DomContent marked(List<@Nullable String> row, int column) {
    return isDoubtful(row, column)
        ? span(mark(cell(row, column)), text(likely(row, column)))
        : text(cell(row, column) + likely(row, column));
  }

  /** Identical rows are one line, whose chances add up. */
  private String chance(List<@Nullable String> row) {
    double chance = Double.parseDouble(requireNonNull(row.get(width + 2)));
    return chance > 1 ? Numbers.count(chance, "row") : Numbers.percent(chance);
  }

  private boolean isDoubtful(List<@Nullable String> row, int column) {
    return (", " + row.get(width + 1) + ", ").contains(", " + names.get(column) + ", ");
  }

  /** Only a quantity gets separators, so that an identifier keeps its spelling. */
  private String cell(List<@Nullable String> row, int column) {
    String cell = row.get(column);
    if (cell == null) {
      return isDoubtful(row, column) && "missing".equals(row.get(width)) ? "unknown" : "NULL";
    }
    boolean isQuantity = expectedAt(column) > width || list.columns().get(column).type().isFloat();
    return isQuantity && Figure.number(cell) != null
        ? Numbers.inFull(new BigDecimal(cell))
        : StringUtils.abbreviate(cell, RowsReport.WIDEST_CELL);
  }

  /** The expected value after an arrow, with the digits that tell it from today's. */
  private String likely(List<@Nullable String> row, int column) {
    Double value = expectedAt(column) > width ? Figure.number(row.get(expectedAt(column))) : null;
    if (value == null) {
      return "";
    }
    double today = Objects.requireNonNullElse(Figure.number(row.get(column)), 0.0);
    return " → " + Numbers.within(value, Math.min(Math.abs(value) / 10, Math.abs(value - today)));
  }

  private int expectedAt(int column) {
    return names.lastIndexOf(EXPECTED + names.get(column));
  }
}
