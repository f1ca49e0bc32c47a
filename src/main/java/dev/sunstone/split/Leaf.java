package dev.sunstone.split;

import com.google.common.base.Suppliers;
import dev.sunstone.label.LabelledTable;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.source.Column;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import dev.sunstone.worlds.Lowering;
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
  private final List<Slot> attributes = new ArrayList<>();
  private final Supplier<String> unreached;
  private long rowsRead;

  Leaf(Engine engine, Slots slots, TrackedRel node) {
    this.engine = engine;
    this.slots = slots;
    this.node = node;
    this.unreached = Suppliers.memoize(() -> "(" + Lowering.observed(engine, node) + ")");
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
    rowsRead = (long) node.getId() << Integer.SIZE;
  }

  Flow flow() {
    return new Flow(attributes, this::run);
  }

  private void run(Consumer<List<Tuple>> sink) {
    if (!(node instanceof Scan scan)) {
      read(
          Slot.Need.ALL_ROWS,
          List.of(),
          unreached.get() + " AS " + ALIAS,
          (row, at, tuple) -> {},
          sink);
      return;
    }
    LabelledTable table = scan.table();
    List<Integer> flagged =
        IntStream.range(0, scan.width())
            .filter(i -> scan.attributes().get(i).flagged())
            .boxed()
            .toList();
    String anyFlag =
        Sql.or(
            Sql.concat(
                Sql.map(flagged, i -> table.flag(scan.columns().get(i))), LabelledTable.EXTRA));
    read(
        Slot.Need.ALL_ROWS,
        List.of(),
        table.rows() + " AS " + ALIAS + " WHERE NOT " + anyFlag,
        (row, at, tuple) -> {},
        sink);
    if (scan.isReached()) {
      List<FlaggedColumn> columns =
          flagged.stream()
              .map(i -> new FlaggedColumn(engine, table, scan.columns().get(i), attributes.get(i)))
              .toList();
      read(
          Slot.Need.FLAGGED_ROWS,
          Sql.concat(
              List.of(LabelledTable.EXTRA),
              columns.stream().flatMap(column -> column.items().stream()).toList()),
          table.flaggedRows(scan.columns())
              + " AS "
              + ALIAS
              + String.join("", Sql.map(columns, c -> c.join(ALIAS)))
              + " WHERE "
              + anyFlag,
          (row, at, tuple) -> {
            tuple.type = row.getBoolean(at) ? Tuple.Type.EXTRA : Tuple.Type.FOUND;
            int next = at + 1;
            for (FlaggedColumn column : columns) {
              next = column.label(row, next, tuple);
            }
          },
          sink);
    }
  }

  /** Reads the label columns, which start at {@code at}. */
  private interface Labeller {
    void label(ResultSet row, int at, Tuple tuple) throws SQLException;
  }

  private void read(
      Slot.Need least,
      List<String> labels,
      String from,
      Labeller labeller,
      Consumer<List<Tuple>> sink) {
    List<Slot> wanted =
        slots.of(this).stream().filter(slot -> slot.need().compareTo(least) >= 0).toList();
    List<String> items =
        Sql.concat(
            Sql.map(wanted, slot -> Cells.select(slot.origin().orElseThrow().sql(), slot.type())),
            labels);
    Cells.Reader[] readers =
        wanted.stream().map(slot -> Cells.reader(slot.type())).toArray(Cells.Reader[]::new);
    int[] indexes = wanted.stream().mapToInt(Slot::index).toArray();
    engine.read(
        "SELECT " + (items.isEmpty() ? "TRUE" : Sql.list(items)) + " FROM " + from,
        rows -> {
          List<Tuple> batch = new ArrayList<>();
          while (rows.next()) {
            Tuple tuple = new Tuple(new Object[slots.count()], Tuple.Type.FOUND, 1, rowsRead++);
            for (int i = 0; i < readers.length; i++) {
              tuple.values[indexes[i]] = readers[i].read(rows, i + 1);
            }
            labeller.label(rows, readers.length + 1, tuple);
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
