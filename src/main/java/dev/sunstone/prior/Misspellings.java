package dev.sunstone.prior;

import static dev.sunstone.prior.Terms.V;
import static dev.sunstone.prior.Terms.X;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import org.apache.calcite.util.Util;

/**
 * Pairs texts that one slip of a finger sets apart: a letter lost, added, changed or swapped with
 * the next. Two such texts are equal once each has lost at most one letter, so a join finds them.
 */
public final class Misspellings {
  /** Short codes are all a letter apart. */
  private static final int SHORTEST = 4;

  private static final int LONGEST = 60;
  private static final Exprs DIGITS = each(Util.range(10), digit -> lit(digit.toString()));
  private static final Expr FOLDED = col("folded");
  private static final Expr STEM = col("stem");

  private Misspellings() {}

  /**
   * A query of each {@code x} of one relation, each {@code v} of the other that is near it, and the
   * {@code edits} between them. Letter case is no edit, and the digits must agree.
   */
  public static Relation pairs(Relation odd, Relation known) {
    return select(X, V, when(equal("o", "k", FOLDED), lit(0), lit(1)).as("edits"))
        .distinct()
        .from(stems(X, odd).as("o"))
        .join(stems(V, known).as("k"), equal("k", "o", STEM))
        .where(X.ne(V));
  }

  /** Each text whole, and without each of its letters in turn. */
  private static Relation stems(Expr text, Relation rows) {
    Expr cut = col("cut");
    Expr length = Op.LENGTH.of(FOLDED);
    Relation texts =
        select(text, Op.LOWER.of(Op.TRIM.of(text)).as(FOLDED))
            .distinct()
            .from(rows)
            .where(Op.LENGTH.of(text).le(lit(LONGEST)));
    Expr stem =
        Op.CONCAT.of(Op.SUBSTR.of(FOLDED, lit(1), cut.minus(1)), Op.SUBSTR.of(FOLDED, cut.plus(1)));
    Expr cutsDigit = Op.SUBSTR.of(FOLDED, cut, lit(1)).in(DIGITS);
    return select(text, FOLDED, stem.as(STEM))
        .from(select(text, FOLDED, Op.EACH_OF.of(lit(1), length.plus(1)).as(cut)).from(texts))
        .where(or(cut.gt(length), and(length.ge(lit(SHORTEST)), not(cutsDigit))));
  }
}
