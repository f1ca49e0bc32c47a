package dev.sunstone.eval.compare;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * How two results are compared: their columns, the key that matches rows, and the tolerances.
 *
 * @param identifiers the columns that name something, and so have no size even if they are numbers
 * @param ranks the columns that hold a row's place in some order
 */
public record Shape(
    List<Column> columns,
    List<Integer> key,
    Map<Integer, Tolerance> tolerances,
    Set<Integer> identifiers,
    Set<Integer> ranks) {
  /** Widens a bound, so that a difference which meets it exactly is not lost to rounding. */
  static final double SLACK = 1 + 1e-9;

  public Shape(List<Column> columns, List<Integer> key, Map<Integer, Tolerance> tolerances) {
    this(columns, key, tolerances, Set.of(), Set.of());
  }

  public Shape withoutTolerances() {
    return new Shape(columns, key, Map.of(), identifiers, ranks);
  }

  /** The columns that have figures. */
  public List<Integer> measured() {
    return values().stream().filter(this::isMeasured).toList();
  }

  public List<String> keyNames() {
    return key.stream().map(i -> columns.get(i).name()).toList();
  }

  /** The cells of a plan's row, in the types that the database gives the columns. */
  public Exprs casts(Exprs cells) {
    return each(Util.range(columns.size()), i -> cells.get(i).cast(type(i)).comparable(type(i)));
  }

  /**
   * The rows of the port's own SQL, by position, in the form that {@link #casts} gives a plan's.
   */
  public Select select(Relation port) {
    Exprs cells = each(Util.range(columns.size()), i -> col(i).comparable(type(i)));
    return Dsl.select(cells.byPosition()).from(port.as("port", Sql.columns(columns.size())));
  }

  ColumnType type(int column) {
    return columns.get(column).type();
  }

  public Tolerance tolerance(int column) {
    return tolerances.getOrDefault(column, Tolerance.NONE);
  }

  /** The columns outside the key. */
  public List<Integer> values() {
    return Util.range(columns.size()).stream().filter(i -> !key.contains(i)).toList();
  }

  /** Whether the column gets a relative error, a bias and figures. */
  public boolean isMeasured(int column) {
    return !key.contains(column) && !identifiers.contains(column) && type(column).isNumeric();
  }

  /** Whether two unequal values of the column can count as the same. */
  public boolean isApproximate(int column) {
    return type(column).isFloat() || !tolerance(column).equals(Tolerance.NONE);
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
  public Expr same(int column, Expr observed, Expr reference) {
    Expr equal = observed.isNotDistinctFrom(reference);
    if (!isApproximate(column)) {
      return equal;
    }
    Expr o = observed.asDouble();
    Expr r = reference.asDouble();
    Tolerance tolerance = tolerance(column);
    Expr declared =
        real(tolerance.absolute())
            .plus(real(tolerance.relative()).times(abs(r)))
            .times(real(SLACK));
    Expr bound = greatest(declared, real(noise(column)).times(greatest(abs(o), abs(r))));
    return or(equal, and(Op.IS_FINITE.of(o.minus(r)), abs(o.minus(r)).le(bound)).isTrue());
  }

  private double noise(int column) {
    return type(column).isFloat() ? Tolerance.FLOAT_NOISE : 0;
  }
}
