package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.and;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.real;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.util.Optional;
import java.util.Set;

/**
 * What a sheet is for.
 *
 * @param columns those whose flagged and odd cells are to be sought out
 * @param stakes the {@code id} of each row that adds to a figure, with the {@link #SHARE} of that
 *     figure which it makes up, and how many {@link #TIMES} the average row's that is
 * @param isAtSomePorts whether the rows with no stake matter less than the others
 */
public record Aim(Set<Integer> columns, Optional<Relation> stakes, boolean isAtSomePorts) {
  static final Expr SHARE = col("share");

  private static final Expr TIMES = col("times");

  /**
   * A row could move a figure if it is a hundredth of it, or a thousandth and far above the rest.
   */
  public static final Expr IS_LARGE =
      or(SHARE.ge(real(0.01)), and(SHARE.ge(real(0.001)), TIMES.ge(lit(5))));
}
