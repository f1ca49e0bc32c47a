package dev.sunstone.eval.compare;

import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.IS_OBSERVED;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;

/**
 * The rows that only one of the observed result and a reference has. A row that both have is
 * similar.
 *
 * @param masked a query of each such row's columns, whether it is {@code observed}, and the mask of
 *     the {@code worlds} that lack it if it is, and that have it if not
 * @param inWorlds a query of the same for each of those worlds, with its number {@code world} and
 *     its {@code bit}
 * @param parts columns that keep rows apart, as the key does
 */
record Unshared(Relation masked, Relation inWorlds, Exprs parts) {
  static final Expr OBSERVED = col("observed");
  static final Expr WORLDS = col("worlds");

  /** Of a relation with columns by position and a mask. */
  static Unshared of(Masks masks, Relation relation, int width) {
    Relation masked =
        select(IS_OBSERVED.as(OBSERVED), masks.differing().as(WORLDS), cols(width))
            .from(relation)
            .where(MASK.ne(masks.full()));
    return new Unshared(
        masked,
        select(WORLD, BIT, OBSERVED, cols(width))
            .from(masked)
            .join(masks.worlds(1), WORLDS.bitAnd(BIT).ne(0)),
        Exprs.NONE);
  }

  /**
   * Of a query of {@code world}, {@code observed} and the columns, with more worlds than a mask
   * holds.
   */
  static Unshared listed(Relation listed) {
    Relation rows = select(STAR, Masks.only(1).as(WORLDS), Masks.only(1).as(BIT)).from(listed);
    return new Unshared(rows, rows, list(WORLD));
  }
}
