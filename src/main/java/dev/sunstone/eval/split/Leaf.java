package dev.sunstone.eval.split;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedValues;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/** Reads labelled tuples from the database: a flagged table, or a sub-plan that no flag reaches. */
final class Leaf {
  private static final String ALIAS = "leaf";

  private final Engine engine;
  private final Slots slots;
  private final TrackedRel node;
  private final boolean mayMerge;
  private final Budget budget;
  private final List<TableCheck> causes;
  private final List<Slot> attributes = new ArrayList<>();

  private long rowsRead;

  /**
   * With {@code mayMerge}, nothing above needs to tell one unflagged row from another. The tuples
   * will tell which of the {@code causes} are behind them.
   */
  Leaf(
      Engine engine,
      Slots slots,
      TrackedRel node,
      boolean mayMerge,
      Budget budget,
      List<TableCheck> causes) {
    this.budget = budget;
    this.causes = causes;
    this.mayMerge = mayMerge;
    this.engine = engine;
    this.slots = slots;
    this.node = node;
    Supplier<List<ColumnType>> types = slots.typesOf(node);
    for (int at : Util.range(node.width())) {
      Expr cell = col(ALIAS, node instanceof Scan scan ? scan.columns().get(at) : at);
      attributes.add(slots.add(() -> types.get().get(at), new Slot.Origin(this, cell), List.of()));
    }
    // Sources must differ between leaves, which a union brings together.
    rowsRead = (long) slots.newLeaf() << Integer.SIZE;
  }

  Flow flow() {
    return new Flow(attributes, this::run);
  }

  private void run(Consumer<List<Tuple>> sink) {
    if (node instanceof Scan scan) {
      Expr isFlagged = scan.table().isFlagged(scan.columns());
      readUnflagged(
          select().from(scan.table().rows(scan.columns()).as(ALIAS)).where(isFlagged.isNotTrue()),
          sink);
      if (scan.isReached() && scan.table().hasFlaggedRows()) {
        readFlagged(scan, isFlagged, sink);
      }
      scan.table()
          .prior()
          .missedValues(scan.columns())
          .forEach(missed -> readMissed(scan, missed, sink));
    } else {
      readUnflagged(select().from(Lowering.observed(engine, node).as(ALIAS)), sink);
    }
  }

  /**
   * Rows that agree on all that is read of them become one tuple, whose {@code coef} is their
   * number. In order, they probe a hash table with fewer cache misses.
   */
  private void readUnflagged(Select from, Consumer<List<Tuple>> sink) {
    List<Slot> wanted = wanted(Slot.Need.MAGNITUDES);
    Exprs items = Exprs.NONE;
    Exprs groups = Exprs.NONE;
    List<Cells.Reader> readers = new ArrayList<>();
    for (Slot slot : wanted) {
      Expr cell = col(items.size());
      boolean averaged = mayMerge && slot.need() == Slot.Need.MAGNITUDES;
      Expr sign = when(cell.lt(lit(0)), lit(-1), lit(1));
      items =
          items.plus(
              averaged
                  ? Op.AVG.of(sign.times(Comparison.magnitude(engine.dialect(), cell, slot.type())))
                  : cell);
      readers.add(Cells.reader(averaged ? ColumnType.DOUBLE : slot.type()));
      groups = groups.plus(averaged ? sign : cell);
    }
    Select rows = from.withItems(values(wanted).byPosition(), lit(1).as("one"));
    Select merged =
        select(items, count()).from(rows).groupBy(groups).having(count().gt(0)).orderBy(groups);
    read(
        mayMerge ? merged : rows,
        wanted,
        readers,
        (row, at, tuple) -> tuple.coef = (double) row.getLong(at),
        sink);
  }

  private void readFlagged(Scan scan, Expr isFlagged, Consumer<List<Tuple>> sink) {
    List<Slot> wanted = wanted(Slot.Need.FLAGGED_ROWS);
    List<FlaggedColumn> columns =
        Sql.map(
            scan.flagged(),
            i -> new FlaggedColumn(engine, scan.table(), scan.columns().get(i), attributes.get(i)));
    List<TableCheck> checks =
        causes.stream()
            .filter(check -> check.changesOwnRows(scan.table(), scan.columns()))
            .toList();
    Select rows =
        select(values(wanted), LabelledTable.EXTRA)
            .from(scan.table().flaggedRows(scan.columns()).as(ALIAS))
            .where(isFlagged);
    for (FlaggedColumn column : columns) {
      rows = column.addTo(rows, ALIAS);
    }
    Labeller labeller =
        (row, at, tuple) -> {
          tuple.type = row.getBoolean(at) ? Tuple.Type.EXTRA : Tuple.Type.FOUND;
          int next = at + 1;
          for (FlaggedColumn column : columns) {
            next = column.label(row, next, tuple);
          }
          Set<TableCheck> failed = failed(checks, row, next);
          if (!failed.isEmpty()) {
            tuple.blame(Sets.filter(failed, TableCheck::flagsRows));
            columns.forEach(column -> column.blame(tuple, failed));
          }
        };
    read(rows.plus(each(checks, TableCheck::failed)), wanted, readers(wanted), labeller, sink);
  }

  /** A missed row is one tuple for each way in which its donors differ in what is read. */
  private void readMissed(Scan scan, MissedValues missed, Consumer<List<Tuple>> sink) {
    List<Slot> wanted = wanted(Slot.Need.MAGNITUDES);
    List<TableCheck> checks = causes.stream().filter(missed.part().foundBy()::containsKey).toList();
    Exprs marks = each(checks, missed.part().foundBy()::get);
    boolean drawsNothing = wanted.isEmpty() || missed.own().containsAll(scan.columns());
    if (!drawsNothing) {
      budget.evaluate((long) engine.summarise(select(sum(col("donors"))).from(missed.rows()))[0]);
    }
    Expr ways = col("ways");
    Select rows =
        drawsNothing
            ? selectAll(missed.rows()).plus(lit(1).as(ways))
            : select(
                    missed.cells(scan.columns()),
                    ID.of("r"),
                    greatest(col("r", "donors"), lit(1)).as(ways))
                .from(missed.rows().as("r"))
                .leftJoin(missed.donors().as("d"), equal("d", "r", col("stratum")));
    Exprs cells = values(wanted).plus(mayMerge ? lit(0).asBigint() : ID, marks);
    Exprs groups = cols(cells.size());
    long leaf = rowsRead;
    read(
        select(groups, sum(lit(1).dividedBy(ways.asDouble())))
            .from(select(cells.byPosition(), ways).from(rows.as(ALIAS)))
            .groupBy(groups)
            .orderBy(groups),
        wanted,
        readers(wanted),
        (row, at, tuple) -> {
          tuple.type = Tuple.Type.MISSED;
          tuple.source = leaf ^ row.getLong(at);
          tuple.blame(failed(checks, row, at + 1));
          tuple.coef = row.getDouble(at + 1 + checks.size());
        },
        sink);
  }

  private static Set<TableCheck> failed(List<TableCheck> checks, ResultSet row, int at)
      throws SQLException {
    Set<TableCheck> failed = new HashSet<>();
    for (int i = 0; i < checks.size(); i++) {
      if (row.getBoolean(at + i)) {
        failed.add(checks.get(i));
      }
    }
    return failed;
  }

  private List<Slot> wanted(Slot.Need least) {
    return slots.of(this).stream().filter(slot -> slot.need().compareTo(least) >= 0).toList();
  }

  private static Exprs values(List<Slot> wanted) {
    return each(wanted, slot -> Cells.readable(slot.origin().orElseThrow().value(), slot.type()));
  }

  private static List<Cells.Reader> readers(List<Slot> wanted) {
    return Sql.map(wanted, slot -> Cells.reader(slot.type()));
  }

  /** Reads the label columns, which start at {@code at}. */
  private interface Labeller {
    void label(ResultSet row, int at, Tuple tuple) throws SQLException;
  }

  private void read(
      Select query,
      List<Slot> wanted,
      List<Cells.Reader> readers,
      Labeller labeller,
      Consumer<List<Tuple>> sink) {
    engine.read(
        query,
        rows -> {
          List<Tuple> batch = new ArrayList<>();
          while (rows.next()) {
            Tuple tuple = new Tuple(new Object[slots.count()], Tuple.Type.FOUND, 1, rowsRead++);
            for (int i = 0; i < readers.size(); i++) {
              tuple.values[wanted.get(i).index()] = readers.get(i).read(rows, i + 1);
            }
            labeller.label(rows, readers.size() + 1, tuple);
            batch.add(tuple);
            if (batch.size() == Flow.BATCH) {
              engine.activity().check();
              sink.accept(batch);
              batch = new ArrayList<>();
            }
          }
          sink.accept(batch);
          return true;
        });
  }
}
