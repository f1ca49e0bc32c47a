package dev.sunstone.eval.compare;

import com.google.common.primitives.Doubles;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Summary;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * A summary of a bag of rows that is cheap to take, and that the order of a sum does not change.
 */
public record Fingerprint(long rows, long exactCells, List<Double> sums, double noise) {
  private static final double DOUBLE_NOISE = 1e-7;
  private static final double SINGLE_NOISE = 1e-4;

  /** Summarises a relation that has these columns by position. */
  public static Fingerprint of(Engine engine, List<Column> columns, String relation) {
    return of(engine, columns, Util.range(columns.size()), relation);
  }

  /** The same, of the columns at some positions alone. */
  public static Fingerprint of(
      Engine engine, List<Column> columns, List<Integer> positions, String relation) {
    return read(
        positions.stream().map(columns::get).toList(),
        engine.summarise(summary(engine.dialect(), columns, positions, relation)));
  }

  public static Summary summary(
      Dialect dialect, List<Column> columns, List<Integer> positions, String from) {
    List<String> exact = new ArrayList<>();
    List<String> sums = new ArrayList<>();
    for (int i : positions) {
      ColumnType type = columns.get(i).type();
      if (type.isFloat()) {
        String cell = dialect.real(Sql.column(i));
        exact.add(dialect.isFinite(cell));
        Stream.of("greatest", "least")
            .forEach(
                part ->
                    sums.add(
                        "sum(CASE WHEN %s THEN %s(%s, 0) END)"
                            .formatted(dialect.isFinite(cell), part, cell)));
      } else {
        exact.add(type.isComparable() ? dialect.canonical(Sql.column(i), type) : Sql.column(i));
      }
    }
    // The sum must fit a BIGINT on its way, and a double at its end.
    String hashes = "sum(%s & %s) %% %s".formatted(dialect.hash(exact), (1L << 28) - 1, 1L << 52);
    return new Summary(Sql.concat(List.of("count(*)", hashes), sums), from);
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
