package dev.sunstone.eval.split;

import com.google.common.base.Suppliers;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Column;
import dev.sunstone.connector.ColumnType;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.syntax.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads labelled tuples from the database: a flagged table, or a sub-plan that no flag reaches. */
final class Leaf {
  private static final String ALIAS = "leaf";

  private final Engine engine;
  private final Slots slots;
  private final TrackedRel node;
  private final boolean mayMerge;
  private final List<Slot> attributes = new ArrayList<>();
  private final Supplier<String> unreached;
  private long rowsRead;

  /** With {@code mayMerge}, nothing above needs to tell one unflagged row from another. */
  Leaf(Engine engine, Slots slots, TrackedRel node, boolean mayMerge) {
    this.mayMerge = mayMerge;
    this.engine = engine;
    this.slots = slots;
    this.node = node;
    this.unreached = Suppliers.memoize(() -> engine.view(Lowering.observed(engine, node)));
    Supplier<List<Column>> described =
        Suppliers.memoize(() -> engine.describe("SELECT * FROM " + unreached.get()));
    for (int i = 0; i < node.width(); i++) {
      int column = node instanceof Scan scan ? scan.columns().get(i) : i;
      Supplier<ColumnType> type =
          () ->
              (node instanceof Scan scan ? scan.table().columns() : described.get())
                  .get(column)
                  .type();
      attributes.add(
          slots.add(type, new Slot.Origin(this, ALIAS + "." + Sql.column(column)), List.of()));
    }
    // Sources must differ between leaves, which a union brings together.
    rowsRead = (long) slots.newLeaf() << Integer.SIZE;
  }

  Flow flow() {
    return new Flow(attributes, this::run);
  }

  private void run(Consumer<List<Tuple>> sink) {
    if (node instanceof Scan scan) {
      String isFlagged = scan.table().isFlagged(scan.columns());
      readUnflagged(
          scan.table().rows(scan.columns())
              + " AS "
              + ALIAS
              + " WHERE "
              + isFlagged
              + " IS NOT TRUE",
          sink);
      if (scan.isReached()) {
        readFlagged(scan, isFlagged, sink);
      }
    } else {
      readUnflagged(unreached.get() + " AS " + ALIAS, sink);
    }
  }

  /**
   * Rows that agree on all that is read of them become one tuple, whose {@code coef} is their
   * number. In order, they probe a hash table with fewer cache misses.
   */
  private void readUnflagged(String from, Consumer<List<Tuple>> sink) {
    List<Slot> wanted = wanted(Slot.Need.MAGNITUDES);
    List<String> items = new ArrayList<>();
    List<String> groups = new ArrayList<>();
    List<Cells.Reader> readers = new ArrayList<>();
    for (Slot slot : wanted) {
      String cell = Sql.column(items.size());
      boolean averaged = mayMerge && slot.need() == Slot.Need.MAGNITUDES;
      items.add(
          averaged
              ? "avg(" + Comparison.magnitude(engine.dialect(), cell, slot.type()) + ")"
              : cell);
      readers.add(Cells.reader(averaged ? ColumnType.DOUBLE : slot.type()));
      if (!averaged) {
        groups.add(cell);
      }
    }
    String rows =
        "(SELECT "
            + Sql.list(Sql.concat(Sql.asColumns(values(wanted)), "1 AS one"))
            + " FROM "
            + from
            + ") AS cells";
    String select =
        mayMerge
            ? "SELECT "
                + Sql.list(Sql.concat(items, "count(*)"))
                + " FROM "
                + rows
                + Sql.clause("GROUP BY", groups)
                + " HAVING count(*) > 0"
                + Sql.clause("ORDER BY", groups)
            : "SELECT * FROM " + rows;
    read(select, wanted, readers, (row, at, tuple) -> tuple.coef = (double) row.getLong(at), sink);
  }

  private void readFlagged(Scan scan, String isFlagged, Consumer<List<Tuple>> sink) {
    List<Slot> wanted = wanted(Slot.Need.FLAGGED_ROWS);
    List<FlaggedColumn> columns =
        IntStream.range(0, scan.width())
            .filter(i -> scan.attributes().get(i).flagged())
            .mapToObj(
                i ->
                    new FlaggedColumn(
                        engine, scan.table(), scan.columns().get(i), attributes.get(i)))
            .toList();
    List<String> items =
        Sql.concat(
            Sql.concat(values(wanted), LabelledTable.EXTRA),
            columns.stream().flatMap(column -> column.items().stream()).toList());
    String select =
        "SELECT %s FROM %s AS %s%s WHERE %s"
            .formatted(
                Sql.list(items),
                scan.table().flaggedRows(scan.columns()),
                ALIAS,
                String.join("", Sql.map(columns, column -> column.join(ALIAS))),
                isFlagged);
    Labeller labeller =
        (row, at, tuple) -> {
          tuple.type = row.getBoolean(at) ? Tuple.Type.EXTRA : Tuple.Type.FOUND;
          int next = at + 1;
          for (FlaggedColumn column : columns) {
            next = column.label(row, next, tuple);
          }
        };
    read(
        select,
        wanted,
        wanted.stream().map(slot -> Cells.reader(slot.type())).toList(),
        labeller,
        sink);
  }

  private List<Slot> wanted(Slot.Need least) {
    return slots.of(this).stream().filter(slot -> slot.need().compareTo(least) >= 0).toList();
  }

  private List<String> values(List<Slot> wanted) {
    return Sql.map(
        wanted,
        slot -> Cells.select(engine.dialect(), slot.origin().orElseThrow().sql(), slot.type()));
  }

  /** Reads the label columns, which start at {@code at}. */
  private interface Labeller {
    void label(ResultSet row, int at, Tuple tuple) throws SQLException;
  }

  private void read(
      String select,
      List<Slot> wanted,
      List<Cells.Reader> readers,
      Labeller labeller,
      Consumer<List<Tuple>> sink) {
    engine.read(
        select,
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
