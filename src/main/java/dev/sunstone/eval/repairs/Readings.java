package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Ordering;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedRows;
import dev.sunstone.check.RepairedCell;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.review.RowReview;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * Where one table's cells cannot each be drawn alone: the checks leave a question open, or one
 * reads two flagged cells of a row. All is found when it is first asked for.
 */
final class Readings {
  private final LabelledTable table;
  private final FarValues far;
  private final Supplier<List<Twins>> twins = Suppliers.memoize(this::findTwins);
  private final Map<TableCheck, WrongCells> wrongCells = new HashMap<>();
  private final Map<Integer, List<TableCheck>> checks = new HashMap<>();
  private final Map<Integer, List<Integer>> linked = new HashMap<>();
  private final Map<List<Integer>, Boolean> entangled = new HashMap<>();

  Readings(LabelledTable table) {
    this.table = table;
    this.far = new FarValues(table);
  }

  /** The questions whose readings a reader of these columns may see. */
  List<Question> open(List<Integer> columns) {
    List<Question> open = new ArrayList<>();
    for (int column :
        flagged(columns).stream().flatMap(own -> linked(own).stream()).distinct().toList()) {
      for (TableCheck check : checksOn(column)) {
        cellsOf(check).filter(WrongCells::isOpen).map(WrongCells::question).ifPresent(open::add);
        tiesOf(check).map(Ties::question).ifPresent(open::add);
        orphansOf(check).ifPresent(open::add);
      }
      groupOf(column).ifPresent(open::add);
    }
    twinsSeenBy(columns).forEach(own -> open.add(own.question()));
    table.missedRows().parts().stream()
        .map(MissedRows.Part::gap)
        .filter(Gap::isReading)
        .forEach(gap -> open.add(Question.ofOrphans(gap, table, gap.known())));
    return open.stream().distinct().toList();
  }

  /** Whether the rows that a reader of these columns has must be repaired world by world. */
  boolean areNeeded(List<Integer> columns) {
    return !twinsSeenBy(columns).isEmpty() || flagged(columns).stream().anyMatch(this::needsRow);
  }

  /** Whether a column's repair depends on more than the cell and today's row. */
  boolean needsRow(int column) {
    return entangled.computeIfAbsent(linked(column), this::areEntangled);
  }

  /** The flagged columns that checks read together with this one, at any remove. */
  List<Integer> linked(int column) {
    return linked.computeIfAbsent(
        column,
        absent -> {
          List<Integer> flagged = flagged(Util.range(table.columns().size()));
          SuccessorsFunction<Integer> others =
              own -> flagged.stream().filter(other -> areLinked(own, other)).toList();
          return Ordering.natural().sortedCopy(Traverser.forGraph(others).breadthFirst(column));
        });
  }

  List<TableCheck> checksOn(int column) {
    return checks.computeIfAbsent(
        column,
        absent ->
            table.tableChecks().stream()
                .filter(check -> check.columns().contains(column) && check.flagged() > 0)
                .toList());
  }

  Optional<WrongCells> cellsOf(TableCheck check) {
    return Optional.of(check)
        .filter(TableCheck::leavesCellOpen)
        .map(own -> wrongCells.computeIfAbsent(own, absent -> WrongCells.of(own, far)));
  }

  static Optional<Ties> tiesOf(TableCheck check) {
    return Optional.of(check).filter(TableCheck::hasTies).map(Ties::new);
  }

  Optional<Question> orphansOf(TableCheck check) {
    return check.lostParents().map(gap -> Question.ofOrphans(gap, table, check.columns()));
  }

  Optional<Question> groupOf(int column) {
    String name = table + "." + CaseTwins.plain(table.columns().get(column).name());
    return table
        .prior()
        .widerValues(column)
        .map(
            any ->
                new Question(
                    Question.Kind.GROUP,
                    name,
                    table,
                    List.of(column),
                    List.of("its own cells", "the wider group's")));
  }

  /**
   * Queries of the {@code id} of each row that should not be there, with each world that lacks it.
   * Spurious rows are left to a review, if there is one.
   */
  List<Relation> removals(long seed, int worlds, Optional<RowReview> review) {
    Exprs certain =
        each(
            table.tableChecks().stream()
                .filter(check -> check.flagsRows() && check.gap().isEmpty())
                .filter(check -> review.isEmpty() || check.type().equals("unique"))
                .toList(),
            TableCheck::failsInEveryWorld);
    Expr standing = review.map(RowReview::standing).orElse(lit(0).asBigint());
    List<Relation> all =
        new ArrayList<>(Sql.map(twins.get(), own -> own.removals(far, standing, seed, worlds)));
    if (table.hasExtraRows()) {
      all.add(
          select(ID, WORLD)
              .from(table.flaggedRows(List.of()))
              .join(Masks.numbers(1, worlds))
              .where(or(certain)));
    }
    return all;
  }

  /**
   * Twins that agree on the columns differ all the same where each draws its own values, or where
   * another check may remove the one that stays.
   */
  private List<Twins> twinsSeenBy(List<Integer> columns) {
    return twins.get().stream()
        .filter(
            own ->
                !Collections.disjoint(own.question().columns(), columns)
                    || !flagged(columns).isEmpty()
                    || table.tableChecks().stream()
                        .anyMatch(
                            other ->
                                !other.equals(own.check())
                                    && other.flagsRows()
                                    && other.gap().isEmpty()
                                    && other.flagged() > 0))
        .toList();
  }

  private List<Twins> findTwins() {
    return table.tableChecks().stream()
        .filter(check -> check.flagsRows() && check.hasTies())
        .map(Twins::of)
        .toList();
  }

  private boolean areEntangled(List<Integer> columns) {
    List<Expr> pairs = new ArrayList<>();
    for (int column : columns) {
      if (groupOf(column).isPresent()
          || checksOn(column).stream()
              .anyMatch(
                  check ->
                      check.leavesCellOpen()
                          || check.hasTies()
                          || check.lostParents().isPresent())) {
        return true;
      }
      columns.stream()
          .filter(other -> other > column && areLinked(column, other))
          .forEach(other -> pairs.add(and(table.flag(column), table.flag(other))));
    }
    return !pairs.isEmpty()
        && table
            .engine()
            .exists(select(ID).from(table.flaggedRows(List.of())).where(or(list(pairs))));
  }

  private boolean areLinked(int column, int other) {
    return reads(column).contains(other)
        || reads(other).contains(column)
        || checksOn(column).stream()
            .anyMatch(check -> check.leavesCellOpen() && check.columns().contains(other));
  }

  private List<Integer> reads(int column) {
    RepairedCell cell = table.repaired(column);
    return table.prior().passesChecks() ? cell.others() : cell.statedFrom();
  }

  private List<Integer> flagged(List<Integer> columns) {
    return columns.stream().filter(column -> table.flaggedCells(column) > 0).toList();
  }
}
