package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNullElse;

import dev.sunstone.problem.Place;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Expr;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** One check of a table, as blame and the list of suspect rows name it. */
public record TableCheck(LabelledTable table, int index) {
  public String name() {
    return bound().name();
  }

  /** The columns that it is about, whether or not it flags them. */
  public List<Integer> subject() {
    return bound().subject();
  }

  /** The columns whose cells it flags. A check on rows has none. */
  public List<Integer> columns() {
    return bound().columns();
  }

  public String type() {
    return bound().heading().type();
  }

  /** Nothing for a check that a type or a review implies. */
  public Optional<Check> declaration() {
    return Optional.ofNullable(bound().heading().declaration());
  }

  /** The columns that its verdict depends on. */
  public Set<Integer> columnsTested() {
    return Set.copyOf(table.tests().columnsOf(index));
  }

  public Place place() {
    return bound().place();
  }

  /** Whether it finds rows that are extra or missed. */
  public boolean flagsRows() {
    return columns().isEmpty();
  }

  /** Whether the cell that it flags is a struct, of which it tests a part. */
  public boolean isOfNestedField() {
    return type().equals("consistency")
        && columns().stream()
            .anyMatch(column -> table.columns().get(column).type().sql().startsWith("STRUCT"));
  }

  public boolean isImplied() {
    return bound().kind() == BoundCheck.Kind.IMPLIED;
  }

  /** Whether it stands for the errors that no check finds. */
  public boolean isUnfound() {
    return type().equals(BoundCheck.UNFOUND);
  }

  /** Whether its repair may change anything. */
  public boolean hasErrors() {
    return isUnfound()
        ? table.review().filter(review -> columns().stream().allMatch(review::covers)).isPresent()
        : flagged() > 0;
  }

  /** Its {@link #count}, or for errors that no check finds the number that the review suggests. */
  public Optional<CheckCount> countOrEstimate() {
    if (!isUnfound() || !hasErrors()) {
      return count();
    }
    ReviewSummary review = table.review().orElseThrow().summary();
    ReviewSummary.Share missed =
        review.columns().stream()
            .filter(column -> columns().contains(column.position()))
            .map(ReviewSummary.OfColumn::errors)
            .findFirst()
            .orElse(review.wholeRows())
            .missed();
    long unflagged = table.rowCount() - columns().stream().mapToLong(table::flaggedCells).sum();
    return Optional.of(
        new CheckCount(
            name(),
            Math.max(
                missed.found(), Math.round(unflagged * requireNonNullElse(missed.rate(), 0.0))),
            table.rowCount(),
            table.upstream(),
            null,
            StringUtils.substringBeforeLast(name(), ".")));
  }

  /** The rows that it finds absent, if it looks for any. */
  public Optional<Gap> gap() {
    return Optional.ofNullable(table.gaps().get(index));
  }

  /** The table that its repair changes: its own, unless it blames the parent. */
  public LabelledTable damaged() {
    return gap().map(Gap::table).orElse(table);
  }

  /** Where it points, if it is a {@code reference}. */
  public Optional<BoundCheck.Orphans> orphans() {
    return bound().finding() instanceof BoundCheck.Orphans orphans
        ? Optional.of(orphans)
        : Optional.empty();
  }

  /** The column of the table's labelled rows that is TRUE where the row fails the check. */
  public Expr failed() {
    return LabelSql.failed(index);
  }

  /** The column with a number for each group in which it is open which row is right, or NULL. */
  public Expr tie() {
    return LabelSql.tie(index);
  }

  /** Whether it has such groups: twins that differ, or values that tie for the lead. */
  public boolean hasTies() {
    return bound().mayTie() && table.tiedChecks().contains(index);
  }

  /** The rows whose errors are laid to it: its {@link #suspects}, or those that no check flags. */
  public Expr answersFor() {
    return isUnfound()
        ? not(flagsRows() ? LabelledTable.EXTRA : or(each(columns(), table::flag)))
        : suspects();
  }

  /** Whether some world changes the row for this check's sake. */
  public Expr suspects() {
    return or(failed(), onlyIf(bound().mayTie(), tie().isNotNull()));
  }

  /** Whether every world has the row, or all the check's cells in it, wrong for its sake. */
  public Expr failsInEveryWorld() {
    return leavesCellOpen() ? FALSE : and(failed(), onlyIf(bound().mayTie(), tie().isNull()));
  }

  /** Whether only one of its {@link #columns} is wrong in a row, and it does not say which. */
  public boolean leavesCellOpen() {
    return bound().finding() == BoundCheck.OfRow.ONE_WRONG_CELL;
  }

  /** The parents that its orphans may have lost, if it has no `fault` and there can be any. */
  public Optional<Gap> lostParents() {
    return Optional.ofNullable(table.possibleGaps().get(index))
        .filter(gap -> flagged() > 0 && gap.count() > 0);
  }

  /** Whether its repair may change a table. */
  public boolean damages(LabelledTable other) {
    return damaged().equals(other)
        || Optional.ofNullable(table.possibleGaps().get(index))
            .filter(gap -> gap.table().equals(other))
            .isPresent();
  }

  /** An implied check has none unless it flags something. */
  public Optional<CheckCount> count() {
    return table.checkCounts().stream().filter(count -> count.name().equals(name())).findFirst();
  }

  /** Whether its `where` leaves it no row of a table that has some. */
  public boolean looksAtNothing() {
    return gap().isEmpty()
        && count().filter(count -> count.rows() == 0).isPresent()
        && table.rowCount() > 0;
  }

  public long flagged() {
    return count().map(CheckCount::flagged).orElse(0L);
  }

  /** Whether it flags anything that a reader of these columns of a table would see. */
  public boolean reaches(LabelledTable other, Collection<Integer> read) {
    return changesOwnRows(other, read)
        || gap()
            .or(this::lostParents)
            .filter(gap -> gap.table().equals(other) && hasErrors())
            .isPresent();
  }

  /** The same, of the rows that the table has today. */
  public boolean changesOwnRows(LabelledTable other, Collection<Integer> read) {
    return table.equals(other)
        && gap().isEmpty()
        && hasErrors()
        && (flagsRows() || !Collections.disjoint(columns(), read));
  }

  BoundCheck bound() {
    return table.checks().get(index);
  }
}
