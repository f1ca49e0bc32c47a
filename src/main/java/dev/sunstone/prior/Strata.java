package dev.sunstone.prior;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * Which rows are the donors of a flagged cell. Each level agrees on more predictors than the one
 * before it. A cell takes the last level that has enough rows, and else the whole column.
 */
record Strata(List<Level> levels, Origin origin) {
  static final Strata NONE = new Strata(List.of(), Origin.SAMPLE);
  static final Expr WHOLE_COLUMN = lit(0).asBigint();

  /** Whether a row has a flag on one of its predictors. */
  private static final Expr BLIND = col("blind");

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

  /** The select list over labelled rows that gives {@link #names}. */
  Exprs items(LabelledTable table) {
    List<Predictor> all = predictors();
    return each(Util.range(all.size()), i -> all.get(i).of(table).as(names().get(i)))
        .plus(onlyIf(isDeclared(), or(each(columns(), table::flag)).as(BLIND)));
  }

  /** The columns that {@link #numbers} reads. */
  Exprs names() {
    return each(Util.range(predictors().size()), i -> col("g" + i))
        .plus(onlyIf(isDeclared(), BLIND));
  }

  /** For the whole column and then each level, a number that the rows which agree there share. */
  Exprs numbers() {
    Exprs numbers = list(WHOLE_COLUMN);
    int read = 0;
    for (Level level : levels) {
      read += level.added().size();
      Expr number = number(numbers.size(), names().subList(0, read));
      numbers = numbers.plus(isDeclared() ? when(not(BLIND), number) : number);
    }
    return numbers;
  }

  /** Levels count from 1, and a later one has larger numbers. */
  static Expr number(int level, Exprs values) {
    return lit(firstNumber(level)).plus(Op.SHIFT_RIGHT.of(hash(values), lit(3)));
  }

  static long firstNumber(int level) {
    return (long) level << LEVEL_SHIFT;
  }
}
