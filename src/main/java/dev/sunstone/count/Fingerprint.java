package dev.sunstone.count;

import dev.sunstone.source.Column;
import dev.sunstone.source.Dialect;
import dev.sunstone.source.Engine;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A summary of a bag of rows that is cheap to take, and that the order of a sum does not change.
 */
public record Fingerprint(long rows, String exactCells, List<Double> sums) {
  private static final double SUM_NOISE = 1e-7;

  /** Summarises a relation whose columns are in the order of these. */
  public static Fingerprint of(Engine engine, List<Column> columns, String relation) {
    List<String> exact = new ArrayList<>();
    List<String> sums = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String cell = Sql.column(i);
      boolean isFloat = columns.get(i).type().isFloat();
      exact.add(isFloat ? Dialect.isFinite(cell) : cell);
      if (isFloat) {
        sums.add(
            "sum(greatest(%s, 0)) FILTER (WHERE %s), sum(least(%1$s, 0)) FILTER (WHERE %2$s)"
                .formatted(cell, Dialect.isFinite(cell)));
      }
    }
    return engine.one(
        "SELECT count(*), coalesce(sum(%s), 0)%s FROM %s AS result(%s)"
            .formatted(
                Dialect.hash(exact),
                Sql.clause(",", sums),
                relation,
                Sql.list(Sql.columns(columns.size()))),
        row -> {
          List<Double> totals = new ArrayList<>();
          while (totals.size() < 2 * sums.size()) {
            totals.add(Engine.sum(row, totals.size() + 3));
          }
          return new Fingerprint(row.getLong(1), row.getString(2), totals);
        });
  }

  public boolean matches(Fingerprint other) {
    return rows == other.rows
        && exactCells.equals(other.exactCells)
        && IntStream.range(0, sums.size())
            .noneMatch(
                i ->
                    Math.abs(sums.get(i) - other.sums.get(i))
                        > SUM_NOISE * Math.max(1, Math.abs(sums.get(i))));
  }
}
