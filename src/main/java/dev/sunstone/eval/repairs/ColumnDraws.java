package dev.sunstone.eval.repairs;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Maps;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Repairs of a few columns: a flagged row is copied for each world, and looks each of them up. */
final class ColumnDraws {
  /** From here on, a longer statement that draws less is the faster. */
  private static final int MANY_CELLS = 10_000;

  private final Map<InputColumn, WeightedSampler> samplers = new HashMap<>();
  private final Draws source;

  ColumnDraws(Draws source) {
    this.source = source;
  }

  /** As {@link Repairs#repairs}. */
  Relation repairs(RowsToRepair rows, Batch batch) {
    List<Integer> flagged = rows.flagged();
    if (flagged.size() == 1
        || flagged.stream().mapToLong(rows.table()::flaggedCells).sum() < MANY_CELLS) {
      return draw(rows, flagged, batch, or(rows.flags()));
    }
    // Most flagged rows have one flag, and need not be looked up for every column.
    Expr flags = Op.PLUS.of(rows.flags().map(Dsl::oneIf));
    List<Relation> parts = new ArrayList<>();
    for (int column : flagged) {
      parts.add(draw(rows, List.of(column), batch, and(rows.table().flag(column), flags.eq(1))));
    }
    parts.add(draw(rows, flagged, batch, flags.gt(1)));
    return unionAll(parts);
  }

  /** The rows that meet the condition must have flags in the {@code drawn} columns only. */
  private Relation draw(RowsToRepair rows, List<Integer> drawn, Batch batch, Expr condition) {
    LabelledTable table = rows.table();
    List<WeightedSampler> draws = Sql.map(drawn, column -> sampler(table, column));
    Select withTerms = rows.where(condition);
    for (int column : drawn) {
      Expr seed = when(table.flag(column), WeightedSampler.seedOf(table, column, rows.seed()));
      withTerms = withTerms.plus(sampler(table, column).terms(seed.of("r")));
    }
    return rows.repaired(
        WeightedSampler.inEachWorld(draws, withTerms, batch),
        Maps.toMap(drawn, column -> sampler(table, column).value()),
        WeightedSampler.joinsInner(draws));
  }

  private WeightedSampler sampler(LabelledTable table, int column) {
    return samplers.computeIfAbsent(
        new InputColumn(table, column),
        absent -> new WeightedSampler(table.engine(), source.values(table, column), column));
  }
}
