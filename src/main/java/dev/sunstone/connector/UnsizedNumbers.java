package dev.sunstone.connector;

import dev.sunstone.problem.Problem;
import dev.sunstone.sql.ColumnType;
import java.math.BigDecimal;

/**
 * Chooses the type of a copied column whose numbers have no declared size, from what it holds. They
 * may be long identifiers, which a DOUBLE would merge.
 */
public final class UnsizedNumbers {
  public static final ColumnType WHOLE = new ColumnType("DECIMAL(38,0)");

  /** From here on, a DOUBLE skips whole numbers. */
  static final long LONGEST_IN_DOUBLE = 1L << 53;

  private static final int MOST_DIGITS = 38;

  private int wholeDigits;
  private int scale;
  private boolean hasLongWhole;
  private boolean isFinite = true;

  /**
   * Takes note of a number, given as text.
   *
   * @param isExact whether the source holds it as written, and not as a float
   */
  public void add(String text, boolean isExact) {
    try {
      BigDecimal number = new BigDecimal(text).stripTrailingZeros();
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
      hasLongWhole |= isExact && number.abs().compareTo(BigDecimal.valueOf(LONGEST_IN_DOUBLE)) >= 0;
    } catch (NumberFormatException notFinite) {
      isFinite = false;
    }
  }

  /** For a column with fractions: DOUBLE, unless that would lose the digits of a whole number. */
  public ColumnType withFractions(String column) {
    if (!hasLongWhole) {
      return ColumnType.DOUBLE;
    }
    if (!isFinite || wholeDigits + scale > MOST_DIGITS) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "column %s mixes numbers above 2^53 with fractions, and no type holds both exactly. Read it through a view that casts it."
              .formatted(column),
          null);
    }
    return new ColumnType("DECIMAL(" + MOST_DIGITS + "," + scale + ")");
  }
}
