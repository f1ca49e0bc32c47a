package dev.sunstone.analysis.figures;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import org.apache.calcite.util.Util;

/**
 * The mean of each figure's values, and the range that holds one more 95 times in 100.
 *
 * <p>A further value is as likely to fall in any of the n + 1 gaps that n values leave, however
 * skewed they are. So from 39 values on, the range runs between their ranks (n + 1) / 40 from each
 * end. Fewer have no such ranks, and take Student's interval, as a quality does.
 */
record Ranges(Exprs key) {
  static final Expr PLACE = col("place");
  static final Expr VALUE = col("v");
  static final Expr WEIGHT = col("weight");
  static final Expr EXPECTED = col("expected");
  static final Expr LOW = col("low");
  static final Expr HIGH = col("high");

  private static final int FEWEST_FOR_RANKS = 39;
  private static final Expr N = col("n");
  private static final Expr UP_TO = col("upto");

  /** Values are taken from the least, so that a figure which never changes has no rounding. */
  private static final Expr BASE = col("base");

  /**
   * Takes rows of the key, a column's place, a value and its weight, and gives {@link #EXPECTED},
   * {@link #LOW} and {@link #HIGH} for each key and place.
   */
  Relation of(Relation values) {
    Exprs figure = key.plus(PLACE);
    Relation counted =
        select(figure, VALUE, WEIGHT.asDouble().as(WEIGHT))
            .from(values)
            .where(VALUE.isNotNull(), WEIGHT.gt(0));
    Relation ranked =
        selectAll(counted)
            .plus(
                sum(WEIGHT).over(partitionBy(figure), orderBy(VALUE), ROWS_SO_FAR).as(UP_TO),
                sum(WEIGHT).over(partitionBy(figure)).as(N),
                min(VALUE).over(partitionBy(figure)).as(BASE));
    Expr excess = VALUE.minus(BASE);
    Expr above = col("above");
    Relation summed =
        select(
                figure,
                N,
                BASE,
                sum(WEIGHT.times(excess)).dividedBy(N).as(above),
                sum(WEIGHT.times(excess).times(excess)).as("squares"),
                max(VALUE).as("top"),
                atRank(N.plus(1).dividedBy(lit(40))).as("low_rank"),
                atRank(N.plus(1).times(39).dividedBy(lit(40))).as("high_rank"))
            .from(ranked)
            .groupBy(figure, N, BASE);
    Expr zero = lit(0);
    Expr mean = BASE.plus(above);
    Expr half =
        student()
            .times(Op.SQRT.of(greatest(zero, col("squares").minus(N.times(above).times(above)))));
    Expr low = when(and(BASE.ge(zero), mean.lt(half)), zero, mean.minus(half));
    Expr high = when(and(col("top").le(zero), mean.plus(half).gt(0)), zero, mean.plus(half));
    return select(
            figure,
            mean.as(EXPECTED),
            end(least(col("low_rank"), above), low).as(LOW),
            end(greatest(col("high_rank"), above), high).as(HIGH))
        .from(summed);
  }

  private static Expr end(Expr rankAboveBase, Expr students) {
    return when(
        N.ge(lit(FEWEST_FOR_RANKS)),
        BASE.plus(rankAboveBase),
        when(N.ge(lit(Interval.FEWEST_WORLDS)), students));
  }

  /**
   * How far above the least value a rank lies. One with a fraction lies between its two neighbours.
   */
  private static Expr atRank(Expr rank) {
    Expr overlap =
        least(UP_TO.plus(1), rank.plus(1)).minus(greatest(UP_TO.minus(WEIGHT).plus(1), rank));
    return sum(VALUE.minus(BASE).times(greatest(lit(0), overlap)));
  }

  /** What turns the root of n values' squared deviations into half the interval. */
  private static Expr student() {
    return Op.CASE.of(
        each(
            Util.range(Interval.FEWEST_WORLDS, FEWEST_FOR_RANKS),
            n -> Op.WHEN.of(N.eq(n), real(Interval.reach(n) / Math.sqrt(n - 1.0)))));
  }
}
