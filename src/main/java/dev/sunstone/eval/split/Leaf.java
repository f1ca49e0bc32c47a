package dev.sunstone.eval.split;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedValues;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
  private final Supplier<String> unreached;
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
      if (scan.isReached() && scan.table().hasFlaggedRows()) {
        readFlagged(scan, isFlagged, sink);
      }
      scan.table()
          .prior()
          .missedValues(scan.columns())
          .forEach(missed -> readMissed(scan, missed, sink));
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
      String sign = "CASE WHEN " + cell + " < 0 THEN -1 ELSE 1 END";
      items.add(
          averaged
              ? "avg(%s * %s)"
                  .formatted(sign, Comparison.magnitude(engine.dialect(), cell, slot.type()))
              : cell);
      readers.add(Cells.reader(averaged ? ColumnType.DOUBLE : slot.type()));
      groups.add(averaged ? sign : cell);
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
    List<TableCheck> checks =
        causes.stream()
            .filter(check -> check.gap().isEmpty() && check.reaches(scan.table(), scan.columns()))
            .toList();
    List<String> items =
        Stream.of(
                values(wanted),
                List.of(LabelledTable.EXTRA),
                columns.stream().flatMap(column -> column.items().stream()).toList(),
                Sql.map(checks, TableCheck::failed))
            .flatMap(List::stream)
            .toList();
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
          Set<TableCheck> failed = failed(checks, row, next);
          if (!failed.isEmpty()) {
            tuple.blame(Sets.filter(failed, TableCheck::flagsRows));
            columns.forEach(column -> column.blame(tuple, failed));
          }
        };
    read(
        select,
        wanted,
        wanted.stream().map(slot -> Cells.reader(slot.type())).toList(),
        labeller,
        sink);
  }

  /** A missed row is one tuple for each way in which its donors differ in what is read. */
  private void readMissed(Scan scan, MissedValues missed, Consumer<List<Tuple>> sink) {
    List<Slot> wanted = wanted(Slot.Need.MAGNITUDES);
    List<TableCheck> checks = causes.stream().filter(missed.part().foundBy()::containsKey).toList();
    List<String> marks = Sql.map(checks, check -> "(" + missed.part().foundBy().get(check) + ")");
    boolean drawsNothing = wanted.isEmpty() || missed.own().containsAll(scan.columns());
    if (!drawsNothing) {
      budget.evaluate(
          (long) engine.summarise(new Summary(List.of("sum(donors)"), missed.rows()))[0]);
    }
    String rows =
        drawsNothing
            ? "SELECT *, 1 AS ways FROM " + missed.rows()
            : "SELECT %s FROM %s AS r LEFT JOIN %s AS d ON d.stratum = r.stratum"
                .formatted(
                    Sql.list(
                        Sql.concat(
                            missed.cells(scan.columns()), "r.id", "greatest(r.donors, 1) AS ways")),
                    missed.rows(),
                    missed.donors());
    List<String> read =
        Sql.concat(
            Sql.concat(values(wanted), mayMerge ? ColumnType.BIGINT.cast("0") : "id"), marks);
    String select =
        "SELECT %s, sum(1 / %s) FROM (SELECT %s, ways FROM (%s) AS %s) AS cells GROUP BY %1$s ORDER BY %1$s"
            .formatted(
                Sql.list(Sql.columns(read.size())),
                engine.dialect().real("ways"),
                Sql.list(Sql.asColumns(read)),
                rows,
                ALIAS);
    long leaf = rowsRead;
    read(
        select,
        wanted,
        wanted.stream().map(slot -> Cells.reader(slot.type())).toList(),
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
