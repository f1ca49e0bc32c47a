package dev.sunstone.check;

import dev.sunstone.catalog.Table;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.source.Lookup;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A check as expressions over a row of its table and the source's verdicts on that row.
 *
 * @param subject the columns that it is about, which it need not flag
 * @param looksAt whether the row is one that the check looks at
 * @param fails whether such a row fails, unless a vote decides that
 * @param join what {@code fails} needs joined to the row
 */
public record BoundCheck(
    Heading heading,
    Kind kind,
    Finding finding,
    List<Integer> subject,
    Expr looksAt,
    Expr fails,
    Optional<Lookup> join) {
  /** The type of what stands for the errors that no check finds. */
  static final String UNFOUND = "unfound";

  /**
   * What is known of a check apart from its test.
   *
   * @param type its type in the product file, or {@code type} if it is implied
   * @param byValue whether the cell's value alone decides
   * @param declaration null if nobody declared it
   */
  record Heading(
      String name, String type, boolean byValue, Place place, @Nullable Check declaration) {}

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
    /** One of the cells is wrong, and the check does not say which. */
    ONE_WRONG_CELL,
    EXTRA
  }

  /** Values that these columns of the parent lack. */
  public record Orphans(Table parent, List<Integer> to, Check.Fault fault) implements Finding {}

  /** Rows that repeat these values. It is open which stays of those that `keep` puts first. */
  record Duplicates(Exprs parts, Exprs keep) implements Finding {}

  /** Cells whose value is not the most frequent among the rows that agree on the determinants. */
  record Outvoted(Exprs determinants) implements Finding {}

  /** Groups with fewer rows than the user's number, or SELECT, says. */
  record Shortfall(String expected) implements Finding {}

  BoundCheck(
      Heading heading,
      Kind kind,
      Finding finding,
      List<Integer> subject,
      Expr looksAt,
      Expr fails) {
    this(heading, kind, finding, subject, looksAt, fails, Optional.empty());
  }

  public String name() {
    return heading.name;
  }

  public Place place() {
    return heading.place;
  }

  /** The columns whose cells it flags. */
  public List<Integer> columns() {
    return flagsExtraRows() || findsMissedRows() ? List.of() : subject;
  }

  boolean flagsExtraRows() {
    return finding == OfRow.EXTRA || finding instanceof Duplicates;
  }

  /** Whether its rows may fall into groups in which it is open which row is right. */
  boolean mayTie() {
    return finding instanceof Outvoted || finding instanceof Duplicates;
  }

  /** A row that fails such a check is evidence, and is itself right. */
  boolean findsMissedRows() {
    return finding instanceof Shortfall
        || (finding instanceof Orphans orphans && orphans.fault == Check.Fault.PARENT);
  }

  BoundCheck named(String name) {
    return under(new Heading(name, heading.type, heading.byValue, place(), heading.declaration));
  }

  /** The check as a test on its own row. */
  BoundCheck onRow(Expr test, Optional<Lookup> joined) {
    return new BoundCheck(heading, Kind.ROW, finding, subject, looksAt, test, joined);
  }

  boolean isSameAs(BoundCheck other) {
    return name().equalsIgnoreCase(other.name())
        && heading.byValue == other.heading.byValue
        && shouldBe().map(Text::value).equals(other.shouldBe().map(Text::value))
        && equals(other.under(heading));
  }

  Optional<Text> shouldBe() {
    return Optional.ofNullable(heading.declaration).map(Check::shouldBe);
  }

  private BoundCheck under(Heading other) {
    return new BoundCheck(other, kind, finding, subject, looksAt, fails, join);
  }
}
