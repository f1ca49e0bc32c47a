package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Retest;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.prior.RowRepair;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * The checks that stay on a port, put to its rows in each world after the repairs upstream. A row
 * that passes there needs nothing, so a check that only echoes one upstream adds no damage.
 */
record PortRepair(LabelledTable port, RowRepair cells, Batch batch) implements PortEdits {
  /** The identity that the plan gives a row, while {@code id} is that of its draws. */
  private static final Expr ROW_ID = col("row_id");

  private static final Expr SUSPECTED = col("suspected");

  @Override
  public List<Integer> edited() {
    return columnsOf(Retest.checksOf(port));
  }

  @Override
  public Relation apply(Relation rows, Set<Integer> marked, boolean identified) {
    Exprs own = all().plus(each(marked, PortRepair::mark));
    Exprs carried = own.plus(onlyIf(identified, ROW_ID), MASK);
    Relation tested =
        Retest.of(port, select(own, onlyIf(identified, ID.as(ROW_ID)), MASK).from(rows), carried);
    Map<List<TableCheck>, Long> worlds = worlds();
    // For each row, the worlds in which a check may change it.
    Exprs suspected =
        each(
            worlds.entrySet(),
            some -> when(maySuspect(some.getKey()), lit(some.getValue()), lit(0)));
    Relation judged =
        selectAll(tested).plus(Op.PLUS.of(lit(0).asBigint(), suspected).as(SUSPECTED));
    Set<Integer> marks = new TreeSet<>(Sets.union(marked, Set.copyOf(edited())));
    BiFunction<List<Integer>, Expr, Select> shown =
        (repaired, mask) ->
            select(
                all(),
                each(
                    marks,
                    i ->
                        or(
                                onlyIf(marked.contains(i), mark(i)),
                                onlyIf(repaired.contains(i), RowRepair.origin(i).isNotNull()))
                            .as(mark(i))),
                onlyIf(identified, ROW_ID.as(ID)),
                mask.as(MASK));
    Expr untouched = MASK.bitAndNot(SUSPECTED);
    List<Relation> parts =
        new ArrayList<>(
            List.of(shown.apply(List.of(), untouched).from(judged).where(untouched.ne(0))));
    worlds.forEach(
        (checks, mask) ->
            parts.add(
                shown
                    .apply(columnsOf(checks), BIT)
                    .from(repair(inWorlds(judged, carried, checks, mask), checks))));
    return unionAll(parts);
  }

  /** The checks that are put together, with the mask of their worlds. */
  private Map<List<TableCheck>, Long> worlds() {
    List<TableCheck> checks = Retest.checksOf(port);
    if (batch.apart().isEmpty()) {
      return Map.of(checks, ((1L << batch.count()) - 1) << 1);
    }
    Map<List<TableCheck>, Long> apart = new LinkedHashMap<>();
    checks.stream()
        .filter(batch.apart()::contains)
        .forEach(check -> apart.put(List.of(check), batch.worldsOf(check)));
    return apart;
  }

  private static Expr maySuspect(List<TableCheck> checks) {
    return or(
        each(
            checks,
            check ->
                isUnique(check)
                    ? and(check.tie().isNotNull(), count().over(partitionBy(check.tie())).gt(1))
                    : check.failed()));
  }

  /** The suspected rows that stay in each of some worlds, as {@link RowRepair} takes them. */
  private Select inWorlds(Relation judged, Exprs carried, List<TableCheck> checks, long mask) {
    Expr repair = Op.REMAINDER.of(WORLD.minus(1), lit(batch.count())).plus(1 + batch.skipped());
    Relation copies =
        select(carried, port.outcomes(), BIT, repair.asBigint().as(WORLD))
            .from(judged)
            .join(
                batch.masks().worlds(1),
                MASK.bitAnd(SUSPECTED).bitAnd(lit(mask)).bitAnd(BIT).ne(0));
    // Two sums of floats may differ in their last digits, so those identify no row.
    Exprs key =
        each(
            port.key().stream().filter(i -> !port.columns().get(i).type().isFloat()).toList(),
            this::cell);
    Exprs cells = each(Util.range(port.columns().size()), this::cell);
    Exprs goes =
        each(
            checks.stream().filter(TableCheck::flagsRows).toList(),
            check ->
                isUnique(check)
                    ? and(
                        check.tie().isNotNull(),
                        rowNumber(
                                partitionBy(check.tie(), BIT),
                                orderBy(
                                    twinsOrder(),
                                    each(
                                        Util.range(cells.size()),
                                        i -> Op.NULLS_LAST.of(when(isOdd(), cell(i)).desc())),
                                    cells))
                            .gt(1))
                    : check.failed());
    Relation numbered =
        selectAll(copies)
            .plus(
                hash(key, rowNumber(partitionBy(key, BIT), orderBy(cells))).as(ID),
                or(goes).as("goes"));
    Exprs flags =
        each(
            Util.range(port.columns().size()).stream().filter(port::isChecked).toList(),
            i ->
                or(each(
                        port.tableChecks().stream()
                            .filter(check -> check.columns().contains(i))
                            .toList(),
                        check -> hasWrong(check, i)))
                    .as(port.flag(i)));
    return select(carried, port.outcomes(), BIT, WORLD, ID, flags)
        .from(numbered)
        .where(not(col("goes")));
  }

  /** The worlds take turns to keep the twin that is least, or greatest, in each column. */
  private Exprs twinsOrder() {
    List<Integer> others =
        Util.range(port.columns().size()).stream().filter(i -> !port.key().contains(i)).toList();
    Expr turn = Op.REMAINDER.of(WORLD, lit(2L * Math.max(1, others.size())));
    Exprs order = Exprs.NONE;
    for (Ord<Integer> column : Ord.zip(others)) {
      order =
          order.plus(
              Op.NULLS_FIRST.of(when(turn.eq(2L * column.i), cell(column.e))),
              Op.NULLS_LAST.of(when(turn.eq(2L * column.i + 1), cell(column.e)).desc()));
    }
    return order;
  }

  private Relation repair(Select flagged, List<TableCheck> checks) {
    Exprs names = flagged.items().map(Expr::column);
    Relation rows = flagged;
    for (int column : cells.inOrder(columnsOf(checks))) {
      rows = cells.repair(rows, names, column, false);
      names = names.plus(RowRepair.origin(column));
    }
    return rows;
  }

  private static List<Integer> columnsOf(List<TableCheck> checks) {
    return checks.stream().flatMap(check -> check.columns().stream()).distinct().sorted().toList();
  }

  private static boolean isUnique(TableCheck check) {
    return check.type().equals("unique");
  }

  private Exprs all() {
    return cols(port.columns().size());
  }

  private Expr cell(int column) {
    return col(column).comparable(port.columns().get(column).type());
  }

  private static Expr mark(int column) {
    return col("d" + column);
  }

  /** Where a check names no one cell, the worlds take turns. */
  private static Expr hasWrong(TableCheck check, int column) {
    List<Integer> cells = check.columns();
    Expr isItsTurn = Op.REMAINDER.of(WORLD, lit(cells.size())).eq(cells.indexOf(column));
    return and(check.failed(), onlyIf(check.leavesCellOpen(), isItsTurn));
  }

  /** Twins that agree on the column of a world's turn still go either way. */
  private static Expr isOdd() {
    return Op.REMAINDER.of(WORLD, lit(2)).eq(1);
  }
}
