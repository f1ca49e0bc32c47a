package dev.sunstone.check;

import dev.sunstone.problem.Place;
import java.util.List;

/**
 * A check as SQL over a row of its table and the source's verdicts on that row.
 *
 * @param type its type in the product file, or {@code type} if it is implied
 * @param columns the columns that it flags; none for {@code unique}, which flags the row
 * @param looksAt whether the row is one that the check looks at
 * @param fails whether such a row fails; for a {@code dependency}, the columns that determine it
 * @param join what {@code fails} needs joined to the row, if anything
 * @param byValue whether the cell's value alone decides
 */
public record BoundCheck(
    String name,
    String type,
    Kind kind,
    List<Integer> columns,
    String looksAt,
    String fails,
    String join,
    boolean byValue,
    Place place) {

  /** How a check decides. */
  public enum Kind {
    /** From the cell's failure to parse. It is reported only if it flags something. */
    IMPLIED,
    ROW,
    /** From another table, in the embedded engine. Elsewhere a verdict or a join serves. */
    REFERENCE,
    DEPENDENCY,
    UNIQUE
  }

  BoundCheck(
      String name, Kind kind, List<Integer> columns, String looksAt, String fails, Place place) {
    this(name, "type", kind, columns, looksAt, fails, "", false, place);
  }

  BoundCheck named(String unique) {
    return new BoundCheck(unique, type, kind, columns, looksAt, fails, join, byValue, place);
  }

  BoundCheck declaredAs(String declared, boolean isByValue) {
    return new BoundCheck(name, declared, kind, columns, looksAt, fails, join, isByValue, place);
  }

  /** The check as a test on its own row. */
  BoundCheck onRow(String test, String joined) {
    return new BoundCheck(name, type, Kind.ROW, columns, looksAt, test, joined, byValue, place);
  }

  boolean isSameAs(BoundCheck other) {
    return name.equalsIgnoreCase(other.name)
        && equals(
            new BoundCheck(
                name,
                type,
                other.kind,
                other.columns,
                other.looksAt,
                other.fails,
                other.join,
                other.byValue,
                place));
  }
}
