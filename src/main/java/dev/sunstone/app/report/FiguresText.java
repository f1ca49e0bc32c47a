package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.connector.Column;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.product.Tolerance;
import dev.sunstone.syntax.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Figures for people. A true value is rounded to what its range can tell.
 *
 * @param names the columns whose figures were asked for
 * @param isFiltered whether only some rows were
 */
public record FiguresText(RowList list, List<String> names, boolean isFiltered) {
  private static final int MOST_SENTENCES = 5;

  /** One line of the list. */
  private record Figure(
      List<String> key,
      String column,
      @Nullable String observed,
      @Nullable Double expected,
      @Nullable Double low,
      @Nullable Double high,
      double exists) {
    static Figure of(List<@Nullable String> row) {
      int at = row.size() - Figures.FIELDS.size();
      return new Figure(
          Sql.map(Util.range(at), i -> Objects.toString(row.get(i), "NULL")),
          requireNonNull(row.get(at)),
          row.get(at + 1),
          number(row.get(at + 2)),
          number(row.get(at + 3)),
          number(row.get(at + 4)),
          requireNonNull(number(row.get(at + 5))));
    }

    double today() {
      return Objects.requireNonNullElse(number(observed), 0.0);
    }

    /** By how much it is too high. */
    double excess() {
      double excess = today() - Objects.requireNonNullElse(expected, 0.0);
      return Math.abs(excess) > Tolerance.FLOAT_NOISE * Math.abs(today()) ? excess : 0;
    }

    double doubt() {
      return low == null || high == null ? Math.abs(excess()) : high - low;
    }
  }

  public String render(Assessment estimate) {
    PortResult port = estimate.ports().get(0);
    List<Figure> figures = list.rows().stream().map(Figure::of).toList();
    List<String> lines = new ArrayList<>(lead(port, figures));
    lines.addAll(List.of(Phrases.coverage(estimate, true), ""));
    if (!figures.isEmpty()) {
      lines.addAll(grid(figures).lines());
    }
    lines.add("");
    if (list.isCut()) {
      lines.add("The largest differences come first. Raise --limit for more.");
    } else if (figures.isEmpty() && !names.isEmpty()) {
      lines.add(isFiltered ? "No row meets the condition." : "It has no rows.");
    }
    Phrases.basis(estimate).ifPresent(lines::add);
    return TextReport.of(lines);
  }

  private List<String> lead(PortResult port, List<Figure> figures) {
    if (names.isEmpty()) {
      return List.of(
          port.name() + " has no figures: outside its key, it has no number but identifiers.");
    }
    if (port.hasNoKnownDamage()) {
      return List.of(port.name() + " has no known damage.");
    }
    List<String> lead = new ArrayList<>();
    port.figuresOff().stream()
        .filter(column -> names.contains(column.name()))
        .limit(MOST_SENTENCES)
        .forEach(
            column ->
                lead.add(
                    (isFiltered ? "In all of " : "In ")
                        + port.name()
                        + ", "
                        + column.name()
                        + " is "
                        + Phrases.offBy(column)
                        + "."
                        + largest(figures, column.name()).orElse("")));
    port.columns().stream()
        .filter(
            column ->
                names.contains(column.name())
                    && column.wrong() > 0
                    && !port.figuresOff().contains(column))
        .limit(MOST_SENTENCES)
        .forEach(
            column ->
                lead.add(
                    (isFiltered ? "In all of " : "In ")
                        + port.name()
                        + ", "
                        + Phrases.column(column).orElseThrow()
                        + "."));
    Counts counts = requireNonNull(port.measurement()).counts();
    Phrases.damage(new Counts(0, 0, counts.missed(), counts.extra()))
        .ifPresent(
            damage ->
                lead.add(
                    (lead.isEmpty()
                            ? (isFiltered ? "Among all the rows of " : "Rows of ") + port.name()
                            : "That leaves out whole rows")
                        + ": "
                        + damage
                        + "."));
    return lead.isEmpty()
        ? List.of("In " + port.name() + ", no repair changes these numbers.")
        : lead;
  }

  private Optional<String> largest(List<Figure> figures, String column) {
    return figures.stream()
        .filter(figure -> figure.column.equals(column))
        .findFirst()
        .filter(figure -> !isFiltered && !figure.key.isEmpty() && figure.excess() != 0)
        .map(
            figure ->
                " The largest difference is for "
                    + Sql.list(
                        Util.range(figure.key.size()),
                        i ->
                            list.columns().get(i).name()
                                + " "
                                + StringUtils.abbreviate(figure.key.get(i), 40))
                    + ".");
  }

  private Grid grid(List<Figure> figures) {
    List<Column> key = Util.skipLast(list.columns(), Figures.FIELDS.size());
    boolean namesColumns = names.size() > 1;
    boolean showsChances =
        figures.stream().anyMatch(figure -> figure.exists < 1 || figure.observed == null);
    return new Grid(
        key.stream().map(column -> column.type().isNumeric() ? "r" : "l").collect(joining())
            + "lrrrll",
        Sql.concat(
            Column.names(key),
            namesColumns ? "column" : "",
            namesColumns ? "today" : names.get(0) + " today",
            "should be",
            "95% range",
            "off by",
            showsChances ? "the row belongs" : ""),
        figures.stream()
            .map(
                figure ->
                    Sql.concat(
                        Sql.map(figure.key, cell -> StringUtils.abbreviate(cell, 60)),
                        namesColumns ? figure.column : "",
                        today(figure),
                        truth(figure),
                        range(figure),
                        offBy(figure),
                        showsChances ? chance(figure.exists) : ""))
            .toList());
  }

  private static String today(Figure figure) {
    return figure.observed == null
        ? "-"
        : number(figure.observed) == null
            ? figure.observed
            : Numbers.inFull(new BigDecimal(figure.observed));
  }

  private static String truth(Figure figure) {
    if (figure.expected == null) {
      return "-";
    }
    return figure.observed != null && figure.excess() == 0 && figure.doubt() == 0
        ? today(figure)
        : Numbers.within(figure.expected, figure.doubt());
  }

  private static String range(Figure figure) {
    if (figure.low == null || figure.high == null) {
      return "";
    }
    return figure.doubt() <= Tolerance.FLOAT_NOISE * Math.abs(figure.high)
        ? ""
        : Numbers.within(figure.low, figure.doubt())
            + " to "
            + Numbers.within(figure.high, figure.doubt());
  }

  private static String offBy(Figure figure) {
    if (figure.expected == null
        || number(figure.observed) == null
        || figure.excess() == 0
        || figure.exists < 0.5) {
      return "";
    }
    String direction = figure.excess() < 0 ? " too low" : " too high";
    return (figure.expected == 0
            ? Numbers.within(Math.abs(figure.excess()), 0)
            : Numbers.percent(Math.abs(figure.excess() / figure.expected)))
        + direction;
  }

  private static String chance(double exists) {
    return exists == 1 ? "yes" : exists == 0 ? "no" : Numbers.percent(exists) + " likely";
  }

  private static @Nullable Double number(@Nullable String text) {
    return Optional.ofNullable(text).map(Doubles::tryParse).filter(Double::isFinite).orElse(null);
  }
}
