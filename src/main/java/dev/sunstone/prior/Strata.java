package dev.sunstone.prior;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * Which rows are the donors of a flagged cell. Each level agrees on more predictors than the one
 * before it. A cell takes the last level that has enough rows, and else the whole column.
 */
record Strata(List<Level> levels, Origin origin) {
  static final Strata NONE = new Strata(List.of(), Origin.SAMPLE);

  /** Leaves three bits of a stratum's number for its level, and one for the kind of its weights. */
  private static final int LEVEL_SHIFT = 58;

  /** More predictors, and the fewest unflagged rows that must agree on all so far. */
  record Level(List<Predictor> added, int fewest) {}

  /** What named the first level. */
  enum Origin {
    GIVEN,
    DEPENDENCY,
    SAMPLE
  }

  /** Under {@code given}, a flagged predictor agrees with nothing. */
  private boolean isDeclared() {
    return origin == Origin.GIVEN;
  }

  static Strata determinedBy(List<Integer> columns) {
    return columns.isEmpty()
        ? NONE
        : new Strata(
            List.of(new Level(columns.stream().map(Predictor::value).toList(), 1)),
            Origin.DEPENDENCY);
  }

  List<Predictor> predictors() {
    return levels.stream().flatMap(level -> level.added().stream()).toList();
  }

  List<Integer> columns() {
    return predictors().stream().map(Predictor::column).toList();
  }

  /** The values of a row that {@link #stratum} reads, in the order of {@link #names}. */
  List<String> values(LabelledTable table) {
    List<String> values = Sql.map(predictors(), predictor -> predictor.sql(table));
    return isDeclared() ? Sql.concat(values, Sql.or(Sql.map(columns(), table::flag))) : values;
  }

  List<String> names() {
    List<String> names = Sql.map(Util.range(predictors().size()), i -> "g" + i);
    return isDeclared() ? Sql.concat(names, "blind") : names;
  }

  /** Numbers the rows that agree at a level, counted from 1. Level 0 is the whole column. */
  String stratum(Dialect dialect, int level) {
    int read = levels.subList(0, level).stream().mapToInt(each -> each.added().size()).sum();
    String number = number(dialect, level, names().subList(0, read));
    return isDeclared() && level > 0 ? "CASE WHEN NOT blind THEN " + number + " END" : number;
  }

  /** A later level has larger numbers, and the whole column has 0. */
  static String number(Dialect dialect, int level, List<String> values) {
    return level == 0
        ? ColumnType.BIGINT.cast("0")
        : "(%s + (%s >> 3))".formatted((long) level << LEVEL_SHIFT, dialect.hash(values));
  }
}
