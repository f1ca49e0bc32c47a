package dev.sunstone.eval.compare;

import dev.sunstone.connector.Dialect;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * How two results are compared: their columns, the key that matches rows, and the tolerances.
 *
 * @param identifiers the columns that name something, and so have no size even if they are numbers
 */
public record Shape(
    List<Column> columns,
    List<Integer> key,
    Map<Integer, Tolerance> tolerances,
    Set<Integer> identifiers) {
  /** Widens a bound, so that a difference which meets it exactly is not lost to rounding. */
  static final double SLACK = 1 + 1e-9;

  public Shape(List<Column> columns, List<Integer> key, Map<Integer, Tolerance> tolerances) {
    this(columns, key, tolerances, Set.of());
  }

  public Shape withoutTolerances() {
    return new Shape(columns, key, Map.of(), identifiers);
  }

  /** The columns that have figures. */
  public List<Integer> measured() {
    return values().stream().filter(this::isMeasured).toList();
  }

  public List<String> keyNames() {
    return key.stream().map(i -> columns.get(i).name()).toList();
  }

  /** The cells of a plan's row, in the types that the database gives the columns. */
  public List<String> casts(Dialect dialect, List<String> cells) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                dialect.comparable(columns.get(i).type().cast(cells.get(i)), columns.get(i).type()))
        .toList();
  }

  /**
   * The rows of the port's own SQL, by position, in the form that {@link #casts} gives a plan's.
   */
  public String select(Dialect dialect, String sql) {
    List<String> names = Sql.columns(columns.size());
    List<String> cells =
        Sql.map(
            Util.range(names.size()), i -> dialect.comparable(names.get(i), columns.get(i).type()));
    return "SELECT %s FROM %s AS port(%s)"
        .formatted(Sql.list(Sql.asColumns(cells)), Sql.enclose(sql), Sql.list(names));
  }

  public Tolerance tolerance(int column) {
    return tolerances.getOrDefault(column, Tolerance.NONE);
  }

  /** The columns outside the key. */
  public List<Integer> values() {
    return IntStream.range(0, columns.size()).filter(i -> !key.contains(i)).boxed().toList();
  }

  /** Whether the column gets a relative error, a bias and figures. */
  public boolean isMeasured(int column) {
    return !key.contains(column)
        && !identifiers.contains(column)
        && columns.get(column).type().isNumeric();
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
  public String same(Dialect dialect, int column, String observed, String reference) {
    String equal = observed + " IS NOT DISTINCT FROM " + reference;
    if (!isApproximate(column)) {
      return "(" + equal + ")";
    }
    String o = dialect.real(observed);
    String r = dialect.real(reference);
    Tolerance tolerance = tolerance(column);
    return "(%s OR (%s AND abs(%s - %s) <= greatest((%s + %s * abs(%4$s)) * %s, %s * greatest(abs(%3$s), abs(%4$s)))) IS TRUE)"
        .formatted(
            equal,
            dialect.isFinite(o + " - " + r),
            o,
            r,
            real(dialect, tolerance.absolute()),
            real(dialect, tolerance.relative()),
            real(dialect, SLACK),
            real(dialect, noise(column)));
  }

  private double noise(int column) {
    return columns.get(column).type().isFloat() ? Tolerance.FLOAT_NOISE : 0;
  }

  private static String real(Dialect dialect, double value) {
    return dialect.real(Sql.string(Double.toString(value)));
  }
}
