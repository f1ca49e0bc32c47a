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
 * end. Fewer have no such ranks. Their range holds them all, and widens to Student's interval, as a
 * quality's does.
 *
 * @param isBounded whether a check forbids some values at a place, so that its range cannot widen
 *     past those that the worlds have
 */
record Ranges(Exprs key, Expr isBounded) {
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

  private static final Expr TOP = col("top");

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
                max(VALUE).as(TOP),
                atRank(N.plus(1).dividedBy(lit(40))).as("low_rank"),
                atRank(N.plus(1).times(39).dividedBy(lit(40))).as("high_rank"))
            .from(ranked)
            .groupBy(figure, N, BASE);
    Expr zero = lit(0);
    Expr mean = BASE.plus(above);
    Expr half =
        student()
            .times(Op.SQRT.of(greatest(zero, col("squares").minus(N.times(above).times(above)))));
    Expr reach = when(isBounded, zero, half);
    Expr low = end(least(col("low_rank"), mean), least(BASE, mean.minus(reach)));
    Expr high = end(greatest(col("high_rank"), mean), greatest(TOP, mean.plus(reach)));
    Relation ends =
        select(figure, BASE, TOP, mean.as(EXPECTED), low.as(LOW), high.as(HIGH)).from(summed);
    return select(figure, BASE, TOP, EXPECTED, lowBeside(zero).as(LOW), highBeside(zero).as(HIGH))
        .from(ends);
  }

  /** A range's low end, which stops at a value that no world lies below. */
  static Expr lowBeside(Expr value) {
    return when(and(BASE.ge(value), LOW.lt(value)), value, LOW);
  }

  static Expr highBeside(Expr value) {
    return when(and(TOP.le(value), HIGH.gt(value)), value, HIGH);
  }

  private static Expr end(Expr byRank, Expr ofFew) {
    return when(
        N.ge(lit(FEWEST_FOR_RANKS)), byRank, when(N.ge(lit(Interval.FEWEST_WORLDS)), ofFew));
  }

  /** A rank with a fraction lies between its two neighbours, and is exact where those agree. */
  private static Expr atRank(Expr rank) {
    Expr whole = Op.FLOOR.of(rank);
    Expr before = min(when(UP_TO.ge(whole), VALUE));
    Expr after = min(when(UP_TO.ge(rank), VALUE));
    return before.plus(after.minus(before).times(rank.minus(whole)));
  }

  /** What turns the root of n values' squared deviations into half the interval. */
  private static Expr student() {
    return Op.CASE.of(
        each(
            Util.range(Interval.FEWEST_WORLDS, FEWEST_FOR_RANKS),
            n -> Op.WHEN.of(N.eq(n), real(Interval.reach(n) / Math.sqrt(n - 1.0)))));
  }
}
