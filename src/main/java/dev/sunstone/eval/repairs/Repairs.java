package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.EXTRA;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.review.TableReview;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * Draws the true values of flagged cells, in the database. A draw is a hash of the seed, the world,
 * the row's identity and the column, so every port and every method sees the same repairs.
 */
public final class Repairs implements WorldSource {
  /**
   * Each column costs {@link ColumnDraws} a join, and a database plans many joins slowly. {@link
   * CellDraws} has few, but must group its draws back into rows, which no filter gets through.
   */
  private static final int MOST_COLUMNS_JOINED = 8;

  private final Engine engine;
  private final long seed;
  private final ColumnDraws byColumn = new ColumnDraws();
  private final CellDraws byCell = new CellDraws();
  private final Map<LabelledTable, TableEdits> edits = new HashMap<>();

  /** Where one batch holds every repair, all reruns share it. */
  private final Map<LabelledTable, Relation> stored = new HashMap<>();

  private final Batch only;

  /** Takes how many repairs the run draws. */
  public Repairs(Engine engine, long seed, int count) {
    this.engine = engine;
    this.seed = seed;
    this.only = new Batch(0, count);
  }

  @Override
  public boolean on(LabelledTable table, int column) {
    return edits(table).map(own -> own.reach(column)).orElse(table.flaggedCells(column) > 0);
  }

  @Override
  public boolean onRows(LabelledTable table) {
    return table.hasExtraRows() || table.missedRows().count() > 0 || edits(table).isPresent();
  }

  @Override
  public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
    Variation present =
        edits(table)
            .<Variation>map(own -> own.in(columns, batch))
            .orElseGet(() -> asChecked(table, columns, batch));
    Optional<Relation> missed = new RowDraws(table, columns, seed).in(batch);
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
    return batch.apart().stream()
        .filter(check -> check.gap().isEmpty() && check.reaches(table, columns))
        .toList();
  }

  private Optional<TableEdits> edits(LabelledTable table) {
    return TableReview.of(table)
        .map(
            review ->
                edits.computeIfAbsent(
                    table, absent -> new TableEdits(table, review, seed, only.count())));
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
    Relation drawn = draw.get();
    scratch.accept(drawn);
    return drawn;
  }

  /**
   * A query with one row for each flagged row in each repair. It has {@code id}, its world as
   * {@code bit}, and these columns and their flags under their usual names.
   *
   * @param wanted conditions on a flagged row {@code r}, without which its repairs would be dropped
   */
  Relation repairs(LabelledTable table, List<Integer> columns, Batch batch, Exprs wanted) {
    RowsToRepair rows = new RowsToRepair(table, columns, among(table, columns), wanted, seed);
    return rows.flagged().size() > MOST_COLUMNS_JOINED
        ? byCell.repairs(rows, batch)
        : byColumn.repairs(rows, batch);
  }
}
