package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.Scale;
import dev.sunstone.analysis.figures.Figures;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One line of a list of figures. A true value is rounded to what its range can tell. */
record Figure(
    List<String> key,
    String column,
    Scale scale,
    @Nullable String observed,
    @Nullable Double expected,
    @Nullable Double low,
    @Nullable Double high,
    double exists,
    boolean isPresent) {
  static Figure of(List<@Nullable String> row, PortResult port) {
    int at = row.size() - Figures.FIELDS.size();
    return new Figure(
        Sql.map(Util.range(at), i -> CellDisplay.shown(row.get(i))),
        requireNonNull(row.get(at)),
        port.scaleOf(requireNonNull(row.get(at))),
        row.get(at + 1),
        number(row.get(at + 2)),
        number(row.get(at + 3)),
        number(row.get(at + 4)),
        requireNonNull(number(row.get(at + 5))),
        Boolean.parseBoolean(row.get(at + 6)));
  }

  /** Adds the columns that say what each figure should be. */
  static Grid<Figure> withTruths(Grid<Figure> grid, Assessment estimate) {
    return grid.right("should be", Figure::shownTruth)
        .right(RangeText.title(estimate), Figure::shownRange)
        .onlyIf(grid.items().stream().anyMatch(figure -> !figure.shownRange().isEmpty()))
        .left("off by", Figure::offBy)
        .left("the row should exist", Figure::chance)
        .onlyIf(grid.items().stream().anyMatch(figure -> figure.exists < 1 || !figure.isPresent));
  }

  static List<Column> keyOf(RowList list) {
    return Util.skipLast(list.columns(), Figures.FIELDS.size());
  }

  String shownKey(int part) {
    return CellDisplay.brief(key.get(part));
  }

  double today() {
    return Objects.requireNonNullElse(number(observed), 0.0);
  }

  /** By how much it is too high. */
  double excess() {
    double excess = today() - Objects.requireNonNullElse(expected, 0.0);
    return Math.abs(excess) > Tolerance.FLOAT_NOISE * Math.abs(today()) ? excess : 0;
  }

  /** The width of its range, or without one its distance from today's value. */
  double doubt() {
    return low == null || high == null ? Math.abs(excess()) : high - low;
  }

  String shownToday() {
    return observed == null
        ? isPresent ? "NULL" : "no row"
        : number(observed) == null ? observed : scale.inFull(new BigDecimal(observed));
  }

  String shownTruth() {
    if (expected == null) {
      return "-";
    }
    return observed != null && excess() == 0 && doubt() == 0
        ? shownToday()
        : scale.within(expected, doubt());
  }

  String shownRange() {
    if (low == null || high == null) {
      return "";
    }
    String from = scale.within(low, doubt());
    String to = scale.within(high, doubt());
    return doubt() <= Tolerance.FLOAT_NOISE * Math.abs(high) || from.equals(to)
        ? ""
        : from + " to " + to;
  }

  String offBy() {
    if (expected == null || number(observed) == null || excess() == 0 || exists < 0.5) {
      return "";
    }
    if (scale != Scale.AMOUNT) {
      return shownToday().equals(shownTruth()) || scale == Scale.LABEL
          ? ""
          : shownToday() + ", should be " + shownTruth();
    }
    return OffBy.of(excess(), expected, low != null && high != null && low < 0 && high > 0);
  }

  String chance() {
    return exists == 1 ? "yes" : exists == 0 ? "no" : Numbers.percent(exists) + " likely";
  }

  static @Nullable Double number(@Nullable String text) {
    return Optional.ofNullable(text).map(Doubles::tryParse).filter(Double::isFinite).orElse(null);
  }
}
