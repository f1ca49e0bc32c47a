package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import dev.sunstone.catalog.Table;
import dev.sunstone.source.Lookup;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.util.Util;

/**
 * Builds the relation of a table's labelled rows. It has the table's columns by position, {@link
 * #failed} and {@link #lookedAt} for each check, {@link #flag} for each checked column, and {@link
 * LabelledTable#EXTRA}.
 */
final class LabelSql {
  private LabelSql() {}

  /** The column that is TRUE where the row fails a check, and else FALSE or NULL. */
  static Expr failed(int check) {
    return col("$failed" + check);
  }

  /**
   * The column with a number for the row's group, where it is open which of its rows is right:
   * among twins that differ, or where values tie for the lead. It is NULL in all other rows.
   */
  static Expr tie(int check) {
    return col("$tie" + check);
  }

  /** The columns with all that the checks find of a row. */
  static Exprs outcomes(List<BoundCheck> checks) {
    return each(Util.range(checks.size()), LabelSql::failed).plus(ties(checks));
  }

  static Exprs ties(List<BoundCheck> checks) {
    return each(positions(checks, BoundCheck::mayTie), LabelSql::tie);
  }

  /** The place of a row's value in its group, by its votes. Only {@link #rows} can read it. */
  static Expr place(int check) {
    return col("$place" + check);
  }

  static Expr isSpurious(List<BoundCheck> checks) {
    return anyFailed(checks, check -> check.finding() == BoundCheck.OfRow.EXTRA);
  }

  static Expr lookedAt(int check) {
    return col("$looked" + check);
  }

  static Expr flag(int column) {
    return col("f" + column);
  }

  static Expr stray(int column) {
    return col("stray" + column);
  }

  static Expr anyFailed(List<BoundCheck> checks, Predicate<BoundCheck> which) {
    return or(each(positions(checks, which), LabelSql::failed));
  }

  static List<Integer> positions(List<BoundCheck> checks, Predicate<BoundCheck> which) {
    return Util.range(checks.size()).stream().filter(i -> which.test(checks.get(i))).toList();
  }

  /** The rows with only some columns, and the checks at some positions, among which are theirs. */
  static Select rows(
      Source source,
      Table table,
      Relation withVerdicts,
      List<BoundCheck> checks,
      List<Integer> tested,
      Collection<Integer> columns) {
    Relation rows =
        tested.isEmpty() ? withVerdicts : withTests(table, withVerdicts, checks, tested);
    List<Expr> items = new ArrayList<>(each(columns, column -> table.cell(column).as(col(column))));
    for (int i : tested) {
      items.addAll(list(failed(i), lookedAt(i), onlyIf(checks.get(i).mayTie(), tie(i))));
      if (checks.get(i).finding() instanceof BoundCheck.Outvoted outvoted) {
        int column = checks.get(i).columns().get(0);
        Expr cell = source.asCompared(table, column).orElse(table.cell(column));
        Expr isFlaggedOtherwise =
            anyFailed(
                checks,
                other ->
                    other.kind() != BoundCheck.Kind.DEPENDENCY && other.columns().contains(column));
        rows =
            withVote(
                rows,
                i,
                outvoted.determinants(),
                cell,
                isFlaggedOtherwise.isNotTrue(),
                isSpurious(checks).isNotTrue());
      }
    }
    Maps.filterKeys(table.strayTexts(), columns::contains)
        .forEach((column, text) -> items.add(text.as(stray(column))));
    tested.stream()
        .flatMap(i -> checks.get(i).columns().stream())
        .distinct()
        .filter(columns::contains)
        .map(
            column ->
                anyFailed(checks, check -> check.columns().contains(column))
                    .isTrue()
                    .as(flag(column)))
        .forEach(items::add);
    items.add(anyFailed(checks, BoundCheck::flagsExtraRows).isTrue().as(LabelledTable.EXTRA));
    return select(list(items)).from(rows);
  }

  /** Adds the outcomes of all but the votes, which need those of the other checks. */
  private static Relation withTests(
      Table table, Relation rows, List<BoundCheck> checks, List<Integer> tested) {
    Select query = selectAll(rows.as(table.name()));
    Set<Lookup> joins = new LinkedHashSet<>();
    for (int i : tested) {
      BoundCheck check = checks.get(i);
      check.join().ifPresent(joins::add);
      query = query.plus(check.looksAt().as(lookedAt(i)));
      if (check.finding() instanceof BoundCheck.Duplicates twins) {
        query = query.plus(amongTwins(table, check.looksAt(), twins).as(tie(i)));
      }
      if (check.kind() != BoundCheck.Kind.DEPENDENCY) {
        query = query.plus(and(check.looksAt(), check.fails()).as(failed(i)));
      }
    }
    return Lookup.addAll(joins, query);
  }

  /** For a row that comes first, the window holds just those that tie with it. */
  private static Expr amongTwins(Table table, Expr looksAt, BoundCheck.Duplicates twins) {
    Exprs window = partitionBy(looksAt, twins.parts()).plus(orderBy(twins.keep()));
    Expr content = hash(table.cells());
    Expr differ = min(content).over(window).ne(max(content).over(window));
    Exprs isFirst = onlyIf(!twins.keep().isEmpty(), Op.DENSE_RANK.of().over(window).eq(1));
    return when(
        and(looksAt, twins.parts().map(Expr::isNotNull), isFirst, differ),
        min(content).over(window));
  }

  /**
   * Adds the outcome of a {@code dependency}: whether another value of the group has more votes. Of
   * values that tie, all but the least fail, so that as many rows fail as in each world.
   */
  private static Relation withVote(
      Relation rows, int check, Exprs group, Expr cell, Expr mayVote, Expr isReal) {
    Expr votes = and(lookedAt(check), cell.isNotNull(), mayVote, isReal);
    Expr tally = col("$votes" + check);
    Expr place = place(check);
    Exprs inGroup = partitionBy(group);
    Relation tallied =
        selectAll(rows).plus(countIf(votes).over(partitionBy(group, cell)).as(tally));
    Relation ranked =
        selectAll(tallied)
            .plus(Op.DENSE_RANK.of().over(inGroup, orderBy(tally.desc(), cell)).as(place));
    Expr hasTie = max(when(place.eq(2), tally)).over(inGroup).eq(max(tally).over(inGroup));
    Expr anyTie = and(hasTie, max(tally).over(inGroup).gt(0), lookedAt(check), isReal);
    return selectAll(ranked)
        .plus(
            and(votes, place.gt(1)).as(failed(check)),
            when(anyTie, min(hash(group)).over(inGroup)).as(tie(check)));
  }
}
