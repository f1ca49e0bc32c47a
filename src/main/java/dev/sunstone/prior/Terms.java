package dev.sunstone.prior;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;

/** The columns by which the prior's relations meet. */
final class Terms {
  /** A flagged cell's observed value. */
  static final Expr X = col("x");

  /** A value that may be the true one. */
  static final Expr V = col("v");

  /** How many unflagged cells hold a value. */
  static final Expr N = col("n");

  static final Expr STRATUM = col("stratum");
  static final Expr DISTRIBUTION = col("distribution");
  static final Expr WEIGHT = col("weight");
  static final Expr SHARE = col("share");
  static final Expr FRESH = col("fresh");

  /** The distribution that a cell has apart from the values near its own. */
  static final Expr FAR = col("far");

  /** How likely it is that the true value is near the observed one. */
  static final Expr CHANCE = col("chance");

  /** Whether some unflagged cell holds a value. */
  static final Expr IS_SEEN = col("is_seen");

  private Terms() {}

  /** How many of a group's evenly spaced quantiles fall on the row's value {@link #V}. */
  static Expr quantilesAt(Expr group, Expr weight, long quantiles) {
    Expr total = sum(weight).over(partitionBy(group)).asDouble();
    Expr soFar = sum(weight).over(partitionBy(group), orderBy(V), ROWS_SO_FAR).asDouble();
    return Op.FLOOR
        .of(soFar.times(quantiles).dividedBy(total))
        .minus(Op.FLOOR.of(soFar.minus(weight).times(quantiles).dividedBy(total)));
  }
}
