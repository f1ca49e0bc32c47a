package dev.sunstone.worlds;

import dev.sunstone.label.LabelledTable;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Draws the true values of flagged cells, in the database. A draw is a hash of the seed, the world,
 * the row's identity and the column, so every port and every method sees the same repairs.
 */
public final class Draws {
  private final Engine engine;
  private final long seed;
  private final Map<InputColumn, Lottery> lotteries = new HashMap<>();

  public Draws(Engine engine, long seed) {
    this.engine = engine;
    this.seed = seed;
  }

  /** SQL for whether a row is flagged, in one of these columns or as a duplicate. */
  static String isFlagged(LabelledTable table, List<Integer> columns) {
    List<String> flags = Sql.map(flagged(table, columns), table::flag);
    return Sql.or(table.hasExtraRows() ? Sql.concat(flags, LabelledTable.EXTRA) : flags);
  }

  static List<Integer> flagged(LabelledTable table, List<Integer> columns) {
    return columns.stream().filter(column -> table.flaggedCells(column) > 0).toList();
  }

  /**
   * One row for each flagged row in each repair. It has {@code id}, the repair's {@code bit}, and
   * these columns and their flags under their usual names. A duplicate is in no repair.
   */
  String repairs(LabelledTable table, List<Integer> columns, Batch batch) {
    List<String> items = new ArrayList<>(List.of("r.id", "w.bit"));
    StringBuilder tickets = new StringBuilder();
    StringBuilder values = new StringBuilder();
    List<String> positions = new ArrayList<>();
    for (int column : columns) {
      String cell = Sql.column(column);
      if (table.flaggedCells(column) == 0) {
        items.add("r." + cell);
        continue;
      }
      Lottery lottery =
          lotteries.computeIfAbsent(
              new InputColumn(table, column), flagged -> new Lottery(engine, flagged, seed));
      String ticket = "t" + column;
      tickets.append(" LEFT JOIN %s AS %s ON %2$s.id = r.id".formatted(lottery.tickets(), ticket));
      items.add(
          "r.%s, r.%s, %s.fresh AS fresh%d".formatted(cell, table.flag(column), ticket, column));
      items.add(
          "%s.base AS base%d, %1$s.span AS span%2$d, %1$s.kinds AS kinds%2$d"
              .formatted(ticket, column));
      items.add(Lottery.position(ticket, "w.world + " + batch.skipped()) + " AS position" + column);
      values.append(lottery.join("v" + column, "d", column));
      positions.add(table.flag(column));
    }
    List<String> drawn =
        Sql.map(
            columns,
            column ->
                table.flaggedCells(column) == 0
                    ? "d." + Sql.column(column)
                    : "CASE WHEN d.%s THEN coalesce(d.fresh%d, v%2$d.v) ELSE d.c%2$d END AS c%2$d, d.%1$s"
                        .formatted(table.flag(column), column));
    return "(SELECT d.id, d.bit%s FROM (SELECT %s FROM %s AS r%s CROSS JOIN %s AS w WHERE NOT r.%s AND %s) AS d%s)"
        .formatted(
            Sql.clause(",", drawn),
            Sql.list(items),
            table.flaggedRows(columns),
            tickets,
            batch.masks().worlds(1),
            LabelledTable.EXTRA,
            Sql.or(positions),
            values);
  }
}
