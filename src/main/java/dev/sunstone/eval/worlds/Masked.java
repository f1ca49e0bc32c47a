package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.Set;

/**
 * Relation in many worlds. Its columns are the attributes by position, {@code d0, d1, ...} for
 * those that may be drawn, {@code id} if it is identified, and always the mask {@code m}.
 */
record Masked(Relation rows, int width, Set<Integer> drawn, boolean masked, boolean identified) {

  /** A relation with no drawn marks and no identity. */
  Masked(Relation rows, int width, boolean masked) {
    this(rows, width, Set.of(), masked, false);
  }

  /** The column that tells whether an attribute's value is a drawn one. */
  static Expr mark(int position) {
    return col("d" + position);
  }

  /** Every column but the mask. */
  Exprs payload() {
    return cols(width).plus(each(drawn, Masked::mark), onlyIf(identified, LabelledTable.ID));
  }

  Masked with(Relation other) {
    return new Masked(other, width, drawn, masked, identified);
  }

  /** For rows that have turned out to be in every world. */
  Masked unmasked() {
    return new Masked(rows, width, drawn, false, identified);
  }
}
