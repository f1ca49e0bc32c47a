package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import dev.sunstone.catalog.Table;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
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
  static Relation rows(
      Source source,
      Table table,
      Relation withVerdicts,
      List<BoundCheck> checks,
      List<Integer> tested,
      Collection<Integer> columns) {
    Relation rows =
        tested.isEmpty() ? withVerdicts : withTests(withVerdicts.as(table.name()), checks, tested);
    List<Expr> items = new ArrayList<>(each(columns, column -> table.cell(column).as(col(column))));
    for (int i : tested) {
      items.addAll(List.of(failed(i), lookedAt(i)));
      if (checks.get(i).finding() instanceof BoundCheck.Outvoted outvoted) {
        int column = checks.get(i).columns().get(0);
        Expr cell = source.asCompared(table, column).orElse(table.cell(column));
        Expr isFlaggedOtherwise =
            anyFailed(
                checks,
                other ->
                    other.kind() != BoundCheck.Kind.DEPENDENCY && other.columns().contains(column));
        rows = withVote(rows, i, outvoted.determinants(), cell, isFlaggedOtherwise.isNotTrue());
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
  private static Relation withTests(From rows, List<BoundCheck> checks, List<Integer> tested) {
    Select query = selectAll(rows);
    Set<BoundCheck.Join> joins = new LinkedHashSet<>();
    for (int i : tested) {
      BoundCheck check = checks.get(i);
      check.join().ifPresent(joins::add);
      query = query.plus(check.looksAt().as(lookedAt(i)));
      if (check.kind() != BoundCheck.Kind.DEPENDENCY) {
        query = query.plus(and(check.looksAt(), check.fails()).as(failed(i)));
      }
    }
    for (BoundCheck.Join join : joins) {
      query = join.addTo(query);
    }
    return query;
  }

  /**
   * Adds the outcome of a {@code dependency}: whether another value of the group has more votes.
   */
  private static Relation withVote(Relation rows, int check, Exprs group, Expr cell, Expr mayVote) {
    Expr votes = and(lookedAt(check), cell.isNotNull(), mayVote);
    Expr tally = col("$votes" + check);
    Relation tallied =
        selectAll(rows).plus(countIf(votes).over(partitionBy(group, cell)).as(tally));
    return selectAll(tallied)
        .plus(and(votes, tally.lt(max(tally).over(partitionBy(group)))).as(failed(check)));
  }
}
