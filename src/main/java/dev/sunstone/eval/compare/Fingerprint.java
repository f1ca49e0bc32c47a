package dev.sunstone.eval.compare;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.primitives.Doubles;
import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * A summary of a bag of rows that is cheap to take, and that the order of a sum does not change.
 */
public record Fingerprint(long rows, long exactCells, List<Double> sums, double noise) {
  private static final double DOUBLE_NOISE = 1e-7;
  private static final double SINGLE_NOISE = 1e-4;

  /** Summarises a relation that has these columns by position. */
  public static Fingerprint of(Engine engine, List<Column> columns, Relation relation) {
    return of(engine, columns, Util.range(columns.size()), relation);
  }

  /** The same, of the columns at some positions alone. */
  public static Fingerprint of(
      Engine engine, List<Column> columns, List<Integer> positions, Relation relation) {
    return read(
        positions.stream().map(columns::get).toList(),
        engine.summarise(summary(columns, positions, relation)));
  }

  /** The numbers that {@link #read} takes. */
  public static Select summary(List<Column> columns, List<Integer> positions, Relation rows) {
    List<Expr> exact = new ArrayList<>();
    List<Expr> sums = new ArrayList<>();
    for (int i : positions) {
      ColumnType type = columns.get(i).type();
      if (type.isFloat()) {
        Expr cell = col(i).asDouble();
        Expr isFinite = Op.IS_FINITE.of(cell);
        exact.add(isFinite);
        sums.add(sum(when(isFinite, greatest(cell, lit(0)))));
        sums.add(sum(when(isFinite, least(cell, lit(0)))));
      } else {
        exact.add(type.isComparable() ? Op.CANONICAL.typed(type, col(i)) : col(i));
      }
    }
    // The sum must fit a BIGINT on its way, and a double at its end.
    Expr hashes = sum(hash(list(exact)).bitAnd(lit((1L << 28) - 1)));
    return select(count(), Op.REMAINDER.of(hashes, lit(1L << 52)), list(sums)).from(rows);
  }

  public static Fingerprint read(List<Column> columns, double[] numbers) {
    List<ColumnType> floats = Column.types(columns).stream().filter(ColumnType::isFloat).toList();
    return new Fingerprint(
        (long) numbers[0],
        (long) numbers[1],
        List.copyOf(Doubles.asList(numbers).subList(2, 2 + 2 * floats.size())),
        floats.stream().anyMatch(ColumnType::isSingle) ? SINGLE_NOISE : DOUBLE_NOISE);
  }

  public boolean matches(Fingerprint other) {
    return rows == other.rows
        && exactCells == other.exactCells
        && IntStream.range(0, sums.size())
            .noneMatch(
                i ->
                    Math.abs(sums.get(i) - other.sums.get(i))
                        > noise * Math.max(1, Math.abs(sums.get(i))));
  }
}
