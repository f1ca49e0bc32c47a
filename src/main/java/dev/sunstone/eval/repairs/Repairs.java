package dev.sunstone.eval.repairs;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.syntax.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/**
 * Draws the true values of flagged cells, in the database. A draw is a hash of the seed, the world,
 * the row's identity and the column, so every port and every method sees the same repairs.
 */
public final class Repairs implements WorldSource {
  /** From here on, a longer statement that draws less is the faster. */
  private static final int MANY_CELLS = 10_000;

  private final Engine engine;
  private final long seed;
  private final Map<InputColumn, WeightedSampler> samplers = new HashMap<>();

  /** Where one batch holds every repair, all reruns share it. */
  private final Map<LabelledTable, String> stored = new HashMap<>();

  private final Batch only;

  /** Takes how many repairs the run draws. */
  public Repairs(Engine engine, long seed, int count) {
    this.engine = engine;
    this.seed = seed;
    this.only = new Batch(0, count);
  }

  @Override
  public boolean on(LabelledTable table, int column) {
    return table.flaggedCells(column) > 0;
  }

  @Override
  public boolean onRows(LabelledTable table) {
    return table.hasExtraRows();
  }

  @Override
  public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
    return new RepairedTable(this, table, columns, batch);
  }

  Engine engine() {
    return engine;
  }

  /** The {@link #repairs} of all the table's flagged columns, as a stored table. */
  String store(LabelledTable table, Batch batch, Consumer<String> scratch) {
    Supplier<String> draw =
        () ->
            engine.store(
                repairs(
                    table, flagged(table, Util.range(table.columns().size())), batch, List.of()));
    if (batch.equals(only)) {
      return stored.computeIfAbsent(table, absent -> draw.get());
    }
    String drawn = draw.get();
    scratch.accept(drawn);
    return drawn;
  }

  static List<Integer> flagged(LabelledTable table, List<Integer> columns) {
    return columns.stream().filter(column -> table.flaggedCells(column) > 0).toList();
  }

  /**
   * A query with one row for each flagged row in each repair. It has {@code id}, its worlds as
   * {@code bit}, and these columns and their flags under their usual names. A duplicate is in no
   * repair.
   *
   * @param wanted conditions on a flagged row {@code r}, without which its repairs would be dropped
   */
  String repairs(LabelledTable table, List<Integer> columns, Batch batch, List<String> wanted) {
    return batch.apart().isEmpty()
        ? wholeRepairs(table, columns, batch, Sql.concat(wanted, "NOT " + LabelledTable.EXTRA))
        : new PartialRepairs(table, columns, batch).of(wholeRepairs(table, columns, batch, wanted));
  }

  private String wholeRepairs(
      LabelledTable table, List<Integer> columns, Batch batch, List<String> wanted) {
    List<Integer> flagged = flagged(table, columns);
    List<String> flags = Sql.map(flagged, table::flag);
    if (flagged.size() == 1 || flagged.stream().mapToLong(table::flaggedCells).sum() < MANY_CELLS) {
      return draw(table, columns, flagged, batch, Sql.concat(wanted, Sql.or(flags)));
    }
    // Most flagged rows have one flag, and need not be looked up for every column.
    String count =
        String.join(" + ", Sql.map(flags, flag -> "CASE WHEN " + flag + " THEN 1 ELSE 0 END"));
    List<String> parts =
        Sql.map(
            flagged,
            column ->
                draw(
                    table,
                    columns,
                    List.of(column),
                    batch,
                    Sql.concat(wanted, table.flag(column), count + " = 1")));
    return Sql.unionAll(
        Sql.concat(
            parts, draw(table, columns, flagged, batch, Sql.concat(wanted, count + " > 1"))));
  }

  /**
   * The repairs of the rows that meet {@code where}, which have flags in the {@code drawn} columns
   * only.
   */
  private String draw(
      LabelledTable table,
      List<Integer> columns,
      List<Integer> drawn,
      Batch batch,
      List<String> where) {
    List<WeightedSampler> draws = drawn.stream().map(column -> sampler(table, column)).toList();
    List<String> carried = Sql.concat(Sql.map(flagged(table, columns), table::flag), "id");
    String rows =
        "SELECT %s, %s FROM %s AS r%s%s"
            .formatted(
                Sql.list(Sql.concat(Sql.map(columns, Sql::column), carried), name -> "r." + name),
                Sql.list(draws, sampler -> Sql.list(sampler.terms())),
                table.flaggedRows(columns),
                String.join("", Sql.map(draws, WeightedSampler::join)),
                Sql.where(where));
    String byWorld =
        inEachWorld(rows, batch, draws.stream().anyMatch(sampler -> !sampler.join().isEmpty()));
    List<String> cells =
        Sql.map(
            columns,
            column ->
                (drawn.contains(column) ? sampler(table, column).value() + " AS " : "")
                    + Sql.column(column));
    return "SELECT %s, %s << %s AS bit FROM (SELECT *, %s FROM (%s) AS by_world) AS d%s"
        .formatted(
            Sql.list(Sql.concat(cells, carried)),
            Masks.only(0),
            batch.stride() == 1 ? "world" : "(1 + (world - 1) * " + batch.stride() + ")",
            Sql.list(draws, sampler -> sampler.position("world + " + batch.skipped())),
            byWorld,
            String.join("", Sql.map(draws, WeightedSampler::lookup)));
  }

  private WeightedSampler sampler(LabelledTable table, int column) {
    return samplers.computeIfAbsent(
        new InputColumn(table, column), flagged -> new WeightedSampler(engine, flagged, seed));
  }

  /**
   * Unnesting lets a join above filter the rows before they are drawn for. But DuckDB does not
   * expect it to add any, and would hash the draws in place of a long line of strata.
   */
  private String inEachWorld(String rows, Batch batch, boolean hasStrata) {
    return hasStrata
        ? "SELECT * FROM (%s) AS flagged CROSS JOIN %s"
            .formatted(rows, engine.dialect().worlds(1, batch.count()))
        : "SELECT *, %s AS world FROM (%s) AS flagged"
            .formatted(engine.dialect().eachOf("1", Integer.toString(batch.count())), rows);
  }
}
