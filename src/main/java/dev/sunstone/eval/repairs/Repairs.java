package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.EXTRA;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Retest;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.PortEdits;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.prior.RowRepair;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;

/**
 * Draws the true values of flagged cells, in the database. A draw is a hash of the seed, the world,
 * the row's identity and the column, so every port and every method sees the same repairs.
 */
public final class Repairs implements WorldSource {
  /** FALSE for a fresh value, which only stands in for one that nobody knows. */
  public static final Expr IS_KNOWN = col("is_known");

  /**
   * Each column costs {@link ColumnDraws} a join, and a database plans many joins slowly. {@link
   * CellDraws} has few, but must group its draws back into rows, which no filter gets through.
   */
  private static final int MOST_COLUMNS_JOINED = 8;

  private final Engine engine;
  private final Draws draws;
  private final ColumnDraws byColumn;
  private final CellDraws byCell;
  private final Map<LabelledTable, TableEdits> edits = new HashMap<>();
  private final Map<LabelledTable, RowRepair> ofPorts = new HashMap<>();

  /** Where one batch holds every repair, all reruns share it. */
  private final Map<LabelledTable, Relation> stored = new HashMap<>();

  private final Map<LabelledTable, Drawn> drawn = new HashMap<>();
  private final Batch only;

  /** Every repair of a table's flagged rows, in some of its columns. */
  private record Drawn(Set<Integer> columns, Relation rows) {}

  /** How many flagged cells take a value that a check states, a draw, or none that is known. */
  public record Origins(double stated, double drawn, double unknown) {}

  /** Takes how many repairs the run draws. */
  public Repairs(Engine engine, long seed, int count) {
    this(engine, new Draws(seed, count, false));
  }

  private Repairs(Engine engine, Draws draws) {
    this.engine = engine;
    this.draws = draws;
    this.byColumn = new ColumnDraws(draws);
    this.byCell = new CellDraws(draws);
    this.only = new Batch(0, draws.worlds());
  }

  /** The same repairs with another stand-in for each unknown cell, but for a key. */
  public Repairs withAlternatives() {
    return new Repairs(engine, new Draws(draws.seed(), draws.worlds(), true));
  }

  @Override
  public Set<Integer> retested(LabelledTable port) {
    return Retest.checksOf(port).stream()
        .flatMap(check -> check.columnsTested().stream())
        .collect(Collectors.toSet());
  }

  @Override
  public Optional<PortEdits> editsOf(LabelledTable port, Batch batch) {
    RowRepair cells =
        ofPorts.computeIfAbsent(
            port,
            absent -> new RowRepair(port, draws.seed(), draws.worlds(), draws.takesAlternatives()));
    return Retest.checksOf(port).isEmpty()
        ? Optional.empty()
        : Optional.of(new PortRepair(port, cells, batch));
  }

  /** What the checks leave open, as far as a reader of these columns may see it. */
  public List<Question> questions(LabelledTable table, List<Integer> columns) {
    return edits(table).readings().open(columns);
  }

  public int worlds() {
    return draws.worlds();
  }

  /**
   * A query of the cells of a column that some world changes: the row's {@code id}, the {@code
   * world}, the value {@code v} there, and {@link #IS_KNOWN}.
   */
  public Relation edits(LabelledTable table, int column) {
    return edits(table).edits(column);
  }

  /** A query of the {@code id} of each row that some world lacks, with that {@code world}. */
  public Relation removals(LabelledTable table) {
    return edits(table).removals();
  }

  /** Of a column that has flagged cells. */
  public Origins origins(LabelledTable table, int column) {
    return edits(table).origins(column);
  }

  @Override
  public Optional<String> whyDependent(LabelledTable table, List<Integer> columns) {
    return questions(table, columns).stream()
        .findFirst()
        .map(open -> "%s leaves open %s".formatted(open.name(), open.kind().what()))
        .or(
            () ->
                Optional.of("the flagged cells of a row of " + table + " are repaired together")
                    .filter(any -> edits(table).readings().areNeeded(columns)));
  }

  @Override
  public boolean on(LabelledTable table, int column) {
    return edits(table).reach(column);
  }

  @Override
  public boolean onRows(LabelledTable table) {
    return table.hasExtraRows() || table.missedRows().count() > 0 || edits(table).isReviewed();
  }

  @Override
  public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
    TableEdits own = edits(table);
    Variation present =
        own.isReviewed() || own.readings().areNeeded(columns)
            ? own.in(columns, batch)
            : asChecked(table, columns, batch);
    Optional<Relation> missed = new RowDraws(table, columns, draws).in(batch);
    return missed.isEmpty()
        ? present
        : new CompletedTable(engine, present, columns, among(table, columns), missed.get());
  }

  private Variation asChecked(LabelledTable table, List<Integer> columns, Batch batch) {
    return batch.apart().isEmpty()
        ? new RepairedTable(this, table, columns, batch)
        : new PartlyRepairedTable(this, table, columns, batch, changing(table, columns, batch));
  }

  /** Those of a batch's checks apart that change these columns of the rows which a table has. */
  static List<TableCheck> changing(LabelledTable table, List<Integer> columns, Batch batch) {
    return batch.apart().stream().filter(check -> check.changesOwnRows(table, columns)).toList();
  }

  private TableEdits edits(LabelledTable table) {
    return edits.computeIfAbsent(table, absent -> new TableEdits(table, draws));
  }

  Engine engine() {
    return engine;
  }

  /** The {@link #repairs} of all the table's flagged columns, as a stored table. */
  Relation store(LabelledTable table, Batch batch, Consumer<Relation> scratch) {
    List<Integer> flagged = among(table, Util.range(table.columns().size()));
    Supplier<Relation> draw = () -> engine.store(repairs(table, flagged, batch, list(not(EXTRA))));
    if (batch.equals(only)) {
      return stored.computeIfAbsent(table, absent -> draw.get());
    }
    Relation own = draw.get();
    scratch.accept(own);
    return own;
  }

  /**
   * The {@link #repairs} of the rows that stay. A planner that knows only tables takes the draws
   * for a handful of rows, so there they are made once, for every port.
   */
  Relation copies(LabelledTable table, List<Integer> columns, Batch batch, Exprs wanted) {
    if (!engine.dialect().has(Dialect.Capability.PLANS_BY_TABLES)
        || !engine.keepsRows()
        || !batch.equals(only)) {
      return repairs(table, columns, batch, wanted.plus(not(EXTRA)));
    }
    Drawn all = drawn.get(table);
    if (all == null || !all.columns().containsAll(columns)) {
      Set<Integer> read = new TreeSet<>(Sql.concat(columns, table.key()));
      read.addAll(table.expectedColumns());
      all = new Drawn(read, repairs(table, List.copyOf(read), batch, list(not(EXTRA))).kept());
      drawn.put(table, all);
    }
    return selectAll(all.rows().as("r"))
        .where(or(each(among(table, columns), table::flag)), wanted);
  }

  /**
   * A query with one row for each flagged row in each repair. It has {@code id}, its world as
   * {@code bit}, and these columns and their flags under their usual names.
   *
   * @param wanted conditions on a flagged row {@code r}, without which its repairs would be dropped
   */
  Relation repairs(LabelledTable table, List<Integer> columns, Batch batch, Exprs wanted) {
    RowsToRepair rows =
        new RowsToRepair(table, columns, among(table, columns), wanted, draws.seed());
    return rows.flagged().size() > MOST_COLUMNS_JOINED
        ? byCell.repairs(rows, batch)
        : byColumn.repairs(rows, batch);
  }
}
