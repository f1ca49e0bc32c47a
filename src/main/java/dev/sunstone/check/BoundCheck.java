package dev.sunstone.check;

import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Place;
import dev.sunstone.product.Check;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A check as SQL over a row of its table and the source's verdicts on that row.
 *
 * @param type its type in the product file, or {@code type} if it is implied
 * @param subject the columns that it is about, which it need not flag
 * @param looksAt whether the row is one that the check looks at
 * @param fails whether such a row fails; for a {@code dependency}, the columns that determine it
 * @param join what {@code fails} needs joined to the row, if anything
 * @param byValue whether the cell's value alone decides
 * @param declaration null if nobody declared it
 */
public record BoundCheck(
    String name,
    String type,
    Kind kind,
    Finding finding,
    List<Integer> subject,
    String looksAt,
    String fails,
    String join,
    boolean byValue,
    Place place,
    @Nullable Check declaration) {
  /** The type of what stands for the errors that no check finds. */
  static final String UNFOUND = "unfound";

  /** How a check decides. */
  public enum Kind {
    /**
     * From the cell's failure to parse, or from a review. It is reported only if it flags
     * something.
     */
    IMPLIED,
    ROW,
    /** From another table, in the embedded engine. Elsewhere a verdict or a join serves. */
    REFERENCE,
    DEPENDENCY,
    UNIQUE
  }

  /** What a check finds. */
  public sealed interface Finding {}

  /** A finding about the row that fails. */
  public enum OfRow implements Finding {
    WRONG_CELLS,
    EXTRA
  }

  /** Values that these columns of the parent lack. */
  public record Orphans(Table parent, List<Integer> to, Check.Fault fault) implements Finding {}

  /** Rows that repeat these values, which are SQL. */
  record Duplicates(List<String> parts) implements Finding {}

  /** Groups with fewer rows than a number, or a SELECT, says. */
  record Shortfall(String expected) implements Finding {}

  BoundCheck(
      String name, Kind kind, List<Integer> subject, String looksAt, String fails, Place place) {
    this(name, "type", kind, OfRow.WRONG_CELLS, subject, looksAt, fails, "", false, place, null);
  }

  /** The columns whose cells it flags. */
  public List<Integer> columns() {
    return flagsExtraRows() || findsMissedRows() ? List.of() : subject;
  }

  boolean flagsExtraRows() {
    return finding == OfRow.EXTRA || finding instanceof Duplicates;
  }

  /** A row that fails such a check is evidence, and is itself right. */
  boolean findsMissedRows() {
    return finding instanceof Shortfall
        || (finding instanceof Orphans orphans && orphans.fault == Check.Fault.PARENT);
  }

  BoundCheck named(String unique) {
    return new BoundCheck(
        unique, type, kind, finding, subject, looksAt, fails, join, byValue, place, declaration);
  }

  BoundCheck declaredAs(String declared, Finding found, boolean isByValue) {
    return new BoundCheck(
        name, declared, kind, found, subject, looksAt, fails, join, isByValue, place, declaration);
  }

  BoundCheck declaredBy(Check check) {
    return new BoundCheck(
        name, type, kind, finding, subject, looksAt, fails, join, byValue, place, check);
  }

  /** The check as a test on its own row. */
  BoundCheck onRow(String test, String joined) {
    return new BoundCheck(
        name, type, Kind.ROW, finding, subject, looksAt, test, joined, byValue, place, declaration);
  }

  boolean isSameAs(BoundCheck other) {
    return name.equalsIgnoreCase(other.name)
        && equals(
            new BoundCheck(
                name,
                type,
                other.kind,
                other.finding,
                other.subject,
                other.looksAt,
                other.fails,
                other.join,
                other.byValue,
                place,
                declaration));
  }
}
