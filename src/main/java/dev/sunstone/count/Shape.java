package dev.sunstone.count;

import dev.sunstone.product.Tolerance;
import dev.sunstone.source.Column;
import dev.sunstone.source.ColumnType;
import dev.sunstone.source.Dialect;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How two results are compared: their columns, the key that matches rows, and the tolerances. */
public record Shape(List<Column> columns, List<Integer> key, Map<Integer, Tolerance> tolerances) {
  /** Widens a bound, so that a difference which meets it exactly is not lost to rounding. */
  static final double SLACK = 1 + 1e-9;

  public List<String> keyNames() {
    return key.stream().map(i -> columns.get(i).name()).toList();
  }

  /** The cells of a plan's row, in the types that the database gives the columns. */
  public List<String> casts(List<String> cells) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).type().cast(cells.get(i)))
        .toList();
  }

  public Tolerance tolerance(int column) {
    return tolerances.getOrDefault(column, Tolerance.NONE);
  }

  /** The columns outside the key. */
  public List<Integer> values() {
    return IntStream.range(0, columns.size()).filter(i -> !key.contains(i)).boxed().toList();
  }

  /** Whether the column gets a relative error. */
  public boolean isMeasured(int column) {
    return !key.contains(column) && columns.get(column).type().isNumeric();
  }

  /** Whether two unequal values of the column can count as the same. */
  public boolean isApproximate(int column) {
    return columns.get(column).type().isFloat() || !tolerance(column).equals(Tolerance.NONE);
  }

  /** Whether two finite numbers of the column count as the same. */
  public boolean close(int column, double observed, double reference) {
    Tolerance tolerance = tolerance(column);
    double declared = (tolerance.absolute() + tolerance.relative() * Math.abs(reference)) * SLACK;
    return Math.abs(observed - reference)
        <= Math.max(declared, noise(column) * Math.max(Math.abs(observed), Math.abs(reference)));
  }

  /**
   * SQL for whether two cells of the column count as the same. It is {@link #close} for numbers.
   */
  String same(int column, String observed, String reference) {
    String equal = observed + " IS NOT DISTINCT FROM " + reference;
    if (!isApproximate(column)) {
      return "(" + equal + ")";
    }
    String o = ColumnType.DOUBLE.cast(observed);
    String r = ColumnType.DOUBLE.cast(reference);
    Tolerance tolerance = tolerance(column);
    return "(%s OR (%s AND abs(%s - %s) <= greatest((%s + %s * abs(%4$s)) * %s, %s * greatest(abs(%3$s), abs(%4$s)))) IS TRUE)"
        .formatted(
            equal,
            Dialect.isFinite(o + " - " + r),
            o,
            r,
            real(tolerance.absolute()),
            real(tolerance.relative()),
            real(SLACK),
            real(noise(column)));
  }

  private double noise(int column) {
    return columns.get(column).type().isFloat() ? Tolerance.FLOAT_NOISE : 0;
  }

  private static String real(double value) {
    return ColumnType.DOUBLE.cast(Sql.string(Double.toString(value)));
  }
}
