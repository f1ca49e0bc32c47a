package dev.sunstone.eval.compare;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;

/**
 * A batch of worlds as the bits of a BIGINT column {@code m}. Bit 0 is the observed data, and bit
 * {@code i} is the {@code i}th reference.
 */
public record Masks(int references) {
  /** The most references that one mask holds. */
  public static final int MOST = 62;

  public static final Expr MASK = col("m");
  public static final Expr WORLD = col("world");
  public static final Expr BIT = col("bit");

  /** Whether a row is in the observed data. */
  static final Expr IS_OBSERVED = MASK.bitAnd(lit(1)).eq(1);

  /** The mask of a row that is in every world. */
  public Expr full() {
    return lit(-1L >>> (Long.SIZE - 1 - references)).asBigint();
  }

  /** The references that lack a row of the observed data, or that have any other row. */
  public Expr differing() {
    return when(IS_OBSERVED, full().minus(MASK), MASK);
  }

  /** The mask of a row that is in this world alone. */
  public static Expr only(int world) {
    return lit(1L << world).asBigint();
  }

  public static Expr only(Expr world) {
    return Op.SHIFT_LEFT.of(only(0), world);
  }

  /** The worlds from {@code first} on, with their {@link #WORLD} number and their {@link #BIT}. */
  public Relation worlds(int first) {
    return select(WORLD, only(WORLD).as(BIT)).from(numbers(first, references));
  }

  /** A range of {@link #WORLD} numbers, both ends included. */
  public static Relation numbers(int first, int last) {
    return new Relation.Series(first, last, "world");
  }
}
