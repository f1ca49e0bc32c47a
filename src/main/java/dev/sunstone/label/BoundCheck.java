package dev.sunstone.label;

import dev.sunstone.problem.Place;
import java.util.List;

/**
 * A check as SQL over a row of its table and the source's verdicts on that row.
 *
 * @param columns the columns that it flags; none for {@code unique}, which flags the row
 * @param looksAt whether the row is one that the check looks at
 * @param fails whether such a row fails; for a {@code dependency}, the columns that determine it
 */
record BoundCheck(
    String name, Kind kind, List<Integer> columns, String looksAt, String fails, Place place) {
  /** How a check decides. */
  enum Kind {
    /** From the cell's failure to parse. It is reported only if it flags something. */
    IMPLIED,
    ROW,
    /** From another table, in the engine. A remote source gives its verdict on the row instead. */
    REFERENCE,
    DEPENDENCY,
    UNIQUE
  }

  BoundCheck named(String unique) {
    return new BoundCheck(unique, kind, columns, looksAt, fails, place);
  }

  boolean isSameAs(BoundCheck other) {
    return name.equalsIgnoreCase(other.name)
        && equals(
            new BoundCheck(name, other.kind, other.columns, other.looksAt, other.fails, place));
  }
}
