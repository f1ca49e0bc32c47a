package dev.sunstone.eval.repairs;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Repairs of a few columns: a flagged row is copied for each world, and looks each of them up. */
final class ColumnDraws {
  /** From here on, a longer statement that draws less is the faster. */
  private static final int MANY_CELLS = 10_000;

  private final Engine engine;
  private final long seed;
  private final Map<InputColumn, WeightedSampler> samplers = new HashMap<>();

  ColumnDraws(Engine engine, long seed) {
    this.engine = engine;
    this.seed = seed;
  }

  /** As {@link Repairs#repairs}, given those of the columns that have flags. */
  String repairs(
      LabelledTable table,
      List<Integer> columns,
      List<Integer> flagged,
      Batch batch,
      List<String> wanted) {
    List<String> flags = Sql.map(flagged, table::flag);
    BiFunction<List<Integer>, List<String>, String> draw =
        (drawn, where) -> draw(table, columns, drawn, flags, batch, Sql.concat(wanted, where));
    if (flagged.size() == 1 || flagged.stream().mapToLong(table::flaggedCells).sum() < MANY_CELLS) {
      return draw.apply(flagged, List.of(Sql.or(flags)));
    }
    // Most flagged rows have one flag, and need not be looked up for every column.
    String count =
        String.join(" + ", Sql.map(flags, flag -> "CASE WHEN " + flag + " THEN 1 ELSE 0 END"));
    List<String> parts =
        Sql.map(
            flagged,
            column -> draw.apply(List.of(column), List.of(table.flag(column), count + " = 1")));
    return Sql.unionAll(Sql.concat(parts, draw.apply(flagged, List.of(count + " > 1"))));
  }

  /**
   * The repairs of the rows that meet {@code where}, which have flags in the {@code drawn} columns
   * only.
   */
  private String draw(
      LabelledTable table,
      List<Integer> columns,
      List<Integer> drawn,
      List<String> flags,
      Batch batch,
      List<String> where) {
    List<WeightedSampler> draws = drawn.stream().map(column -> sampler(table, column)).toList();
    List<String> carried = Sql.concat(flags, "id");
    List<String> terms =
        new ArrayList<>(
            Sql.map(Sql.concat(Sql.map(columns, Sql::column), carried), name -> "r." + name));
    for (int column : drawn) {
      terms.addAll(
          sampler(table, column)
              .terms(
                  "CASE WHEN r.%s THEN %s END"
                      .formatted(
                          table.flag(column),
                          WeightedSampler.seedOf(new InputColumn(table, column), "r.id", seed))));
    }
    List<String> cells = new ArrayList<>(Sql.map(columns, Sql::column));
    for (int column : drawn) {
      String value =
          engine
              .dialect()
              .restored(sampler(table, column).value(), table.columns().get(column).type());
      cells.set(
          columns.indexOf(column),
          (WeightedSampler.joinsInner(draws)
                  ? value
                  : "CASE WHEN %s THEN %s ELSE %s END"
                      .formatted(table.flag(column), value, Sql.column(column)))
              + " AS "
              + Sql.column(column));
    }
    return "SELECT %s, %s << world AS bit FROM %s"
        .formatted(
            Sql.list(Sql.concat(cells, carried)),
            Masks.only(0),
            WeightedSampler.inEachWorld(draws, terms, table.flaggedRows(columns), where, batch));
  }

  private WeightedSampler sampler(LabelledTable table, int column) {
    return samplers.computeIfAbsent(
        new InputColumn(table, column),
        absent -> new WeightedSampler(engine, table.prior().trueValues(column), column));
  }
}
