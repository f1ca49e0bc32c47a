package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.select;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.Optional;
import java.util.Set;

/**
 * What a sheet is for.
 *
 * @param columns those whose flagged and odd cells are to be sought out
 * @param stakes the {@code id} of each row that could move a figure much, with the {@link #SHARE}
 *     of that figure which it makes up
 */
public record Aim(Set<Integer> columns, Optional<Relation> stakes) {
  static final Expr SHARE = col("share");

  /** How many times the average row's a share is. */
  private static final Expr TIMES = col("times");

  /**
   * A row is taken for certain if it is so many times the average, and such a share of a figure.
   */
  private static final int LARGE = 5;

  private static final double NOTICEABLE = 0.001;

  /** Of all rows with their {@link #SHARE} and {@link #TIMES}, those that count as stakes. */
  public static Relation largest(Relation rows) {
    return select(LabelledTable.ID, SHARE)
        .from(rows)
        .where(TIMES.ge(lit(LARGE)), SHARE.ge(real(NOTICEABLE)));
  }
}
