package dev.sunstone.eval.compare;

import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.ColumnType;

/**
 * A batch of worlds as the bits of a BIGINT column {@code m}. Bit 0 is the observed data, and bit
 * {@code i} is the {@code i}th reference.
 */
public record Masks(int references) {
  /** The most references that one mask holds. */
  public static final int MOST = 62;

  /** The mask of a row that is in every world. */
  public String full() {
    return literal(-1L >>> (Long.SIZE - 1 - references));
  }

  /** The mask of a row that is in this world alone. */
  public static String only(int world) {
    return literal(1L << world);
  }

  /**
   * A relation of the worlds from {@code first} on, with their {@code world} number and their
   * {@code bit}.
   */
  public String worlds(Dialect dialect, int first) {
    return "(SELECT world, %s << world AS bit FROM %s)"
        .formatted(only(0), dialect.worlds(first, references));
  }

  private static String literal(long mask) {
    return ColumnType.BIGINT.cast(Long.toString(mask));
  }
}
