package dev.sunstone.prior;

import dev.sunstone.connector.Dialect;

/**
 * Pairs texts that one slip of a finger sets apart: a letter lost, added, changed or swapped with
 * the next. Two such texts are equal once each has lost at most one letter, so a join finds them.
 */
public final class Misspellings {
  /** Short codes are all a letter apart. */
  private static final int SHORTEST = 4;

  private static final int LONGEST = 60;

  private Misspellings() {}

  /**
   * A query of each {@code x} of one relation, each {@code v} of the other that is near it, and the
   * {@code edits} between them. Letter case is no edit, and the digits must agree.
   */
  public static String pairs(Dialect dialect, String odd, String known) {
    return """
    SELECT DISTINCT o.x, k.v, CASE WHEN o.folded = k.folded THEN 0 ELSE 1 END AS edits
    FROM (%s) AS o JOIN (%s) AS k ON k.stem = o.stem WHERE o.x <> k.v\
    """
        .formatted(stems(dialect, "x", odd), stems(dialect, "v", known));
  }

  private static String stems(Dialect dialect, String text, String from) {
    return """
    SELECT %1$s, folded, substr(folded, 1, cut - 1) || substr(folded, cut + 1) AS stem
    FROM (
      SELECT %1$s, folded, %3$s AS cut
      FROM (SELECT DISTINCT %1$s, lower(trim(%1$s)) AS folded FROM %2$s WHERE length(%1$s) <= %5$s) AS texts) AS cuts
    WHERE cut > length(folded)
      OR (length(folded) >= %4$s AND position(substr(folded, cut, 1) IN '0123456789') = 0)\
    """
        .formatted(text, from, dialect.eachOf("1", "length(folded) + 1"), SHORTEST, LONGEST);
  }
}
