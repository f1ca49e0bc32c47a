package dev.sunstone.eval.repairs;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.MissedValues;
import dev.sunstone.connector.Dialect;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Draws a donor for each missed row of a table, in each repair. All of a row's columns come from
 * that one.
 */
record RowDraws(LabelledTable table, List<Integer> columns, long seed) {
  /**
   * A query of the columns, an {@code id} and the worlds as {@code bit}, if the batch restores any
   * row.
   */
  Optional<String> in(Batch batch) {
    List<String> selects = new ArrayList<>();
    for (MissedValues missed : table.prior().missedValues(columns)) {
      if (batch.apart().isEmpty()) {
        selects.add(draw(missed, "TRUE", batch, 0));
      }
      batch
          .apart()
          .forEach(
              check ->
                  Optional.ofNullable(missed.part().foundBy().get(check))
                      .ifPresent(
                          own -> selects.add(draw(missed, own, batch, batch.offset(check)))));
    }
    return selects.isEmpty() ? Optional.empty() : Optional.of(Sql.unionAll(selects));
  }

  private String draw(MissedValues missed, String wanted, Batch batch, int offset) {
    Dialect dialect = table.engine().dialect();
    String cells = Sql.list(Sql.concat(missed.cells(columns), "r.id"));
    if (missed.own().containsAll(columns)) {
      long everyRepair = ((1L << batch.count()) - 1) << (1 + offset);
      return "SELECT %s, %s AS bit FROM %s AS r WHERE %s"
          .formatted(
              cells, ColumnType.BIGINT.cast(Long.toString(everyRepair)), missed.rows(), wanted);
    }
    String chance =
        dialect.uniform(
            dialect.hash("id", dialect.string(seed + " " + table.drawSpace().name())),
            ColumnType.BIGINT.cast("world + " + batch.skipped()));
    return "SELECT %s, %s << (r.world + %d) AS bit FROM (SELECT *, CAST(floor(%s * donors) AS BIGINT) AS drawn FROM %s AS missed CROSS JOIN %s WHERE %s) AS r LEFT JOIN %s AS d ON d.stratum = r.stratum AND d.nth = r.drawn"
        .formatted(
            cells,
            Masks.only(0),
            offset,
            chance,
            missed.rows(),
            dialect.worlds(1, batch.count()),
            wanted,
            missed.donors());
  }
}
