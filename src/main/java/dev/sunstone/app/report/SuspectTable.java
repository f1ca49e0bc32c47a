package dev.sunstone.app.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h4;
import static j2html.TagCreator.mark;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.Ord;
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
    List<Integer> own = Util.range(width);
    List<List<String>> cells =
        list.rows().stream()
            .map(
                row ->
                    Sql.concat(
                        Sql.concat(
                            List.of(String.valueOf(row.get(width)), chance(row)),
                            Sql.map(
                                own,
                                column ->
                                    cell(row, column)
                                        + likely(row, column)
                                            .map(value -> " → " + value)
                                            .orElse(""))),
                        String.valueOf(row.get(width + 3))))
            .toList();
    HtmlTable table =
        new HtmlTable(
            new Grid(
                "lr"
                    + own.stream()
                        .map(column -> list.columns().get(column).type().isNumeric() ? "r" : "l")
                        .collect(joining())
                    + "l",
                Sql.concat(
                    Sql.concat(List.of("the row is", "chance"), names.subList(0, width)),
                    "because of"),
                cells));
    Ord.forEach(
        list.rows(),
        (row, at) ->
            own.stream()
                .filter(column -> isDoubtful(row, column))
                .forEach(
                    column ->
                        table.set(
                            at,
                            column + 2,
                            span(
                                mark(cell(row, column)),
                                text(
                                    likely(row, column).map(value -> " → " + value).orElse(""))))));
    return div(
            h4(
                list.isCut()
                    ? "The " + list.rows().size() + " likeliest suspect rows"
                    : "Suspect rows"),
            table.render(),
            HtmlPage.aside(
                "A marked cell is in doubt. After an arrow comes what a number is expected to be,"
                    + " if it is wrong."))
        .withClass("suspects");
  }

  /** Identical rows are one line, whose chances add up. */
  private String chance(List<@Nullable String> row) {
    double chance = Double.parseDouble(requireNonNull(row.get(width + 2)));
    return chance > 1 ? Numbers.count(chance, "row") : Numbers.percent(chance);
  }

  private boolean isDoubtful(List<@Nullable String> row, int column) {
    return (", " + row.get(width + 1) + ", ").contains(", " + names.get(column) + ", ");
  }

  /** An identifier keeps its spelling. */
  private String cell(List<@Nullable String> row, int column) {
    String cell = row.get(column);
    if (cell == null) {
      return isDoubtful(row, column) && "missing".equals(row.get(width)) ? "unknown" : "NULL";
    }
    boolean isQuantity = expectedAt(column) > width || list.columns().get(column).type().isFloat();
    return isQuantity
            && Optional.ofNullable(Doubles.tryParse(cell)).filter(Double::isFinite).isPresent()
        ? Numbers.inFull(new BigDecimal(cell))
        : StringUtils.abbreviate(cell, 60);
  }

  private Optional<String> likely(List<@Nullable String> row, int column) {
    return Optional.of(expectedAt(column))
        .filter(at -> at > width)
        .map(row::get)
        .map(Doubles::tryParse)
        .filter(Double::isFinite)
        .map(
            value -> {
              double today =
                  Optional.ofNullable(row.get(column))
                      .map(Doubles::tryParse)
                      .filter(Double::isFinite)
                      .orElse(0.0);
              // It keeps the digits that tell it from today's value.
              return Numbers.within(value, Math.min(Math.abs(value) / 10, Math.abs(value - today)));
            });
  }

  private int expectedAt(int column) {
    return names.lastIndexOf(EXPECTED + names.get(column));
  }
}
