package dev.sunstone.eval.split;

import com.google.common.collect.Sets;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The root, where rows are to be listed. It splits tuples as {@link PortTransform} does, and passes
 * them on one by one.
 */
final class RowListing implements Consumer<List<Tuple>> {
  private final Shape shape;
  private final List<Slot> slots;
  private final Budget budget;
  private final Consumer<PossibleRow> sink;

  RowListing(Shape shape, List<Slot> slots, Budget budget, Consumer<PossibleRow> sink) {
    this.shape = shape;
    this.slots = slots;
    this.budget = budget;
    this.sink = sink;
    slots.forEach(slot -> slot.ask(Slot.Need.ALL_ROWS));
  }

  @Override
  public void accept(List<Tuple> tuples) {
    for (Tuple tuple : tuples) {
      switch (tuple.type) {
        case MISSED -> missed(tuple, tuple.coef, tuple.causes);
        case EXTRA -> observed("extra", tuple, Set.of(), tuple.coef, tuple.causes);
        case FOUND -> found(tuple);
      }
    }
  }

  private void found(Tuple tuple) {
    double matched = tuple.coef;
    for (int column : shape.key()) {
      matched *= 1 - PortTransform.psi(shape, tuple, slots.get(column), column);
    }
    if (matched < tuple.coef) {
      Set<TableCheck> causes = tuple.causesOf(shape.key().stream().map(slots::get).toList());
      observed("extra", tuple, Set.of(), tuple.coef - matched, causes);
      missed(tuple, tuple.coef - matched, causes);
    }
    if (matched > 0) {
      divide(
          tuple,
          shape.values().stream().filter(column -> tuple.tracks(slots.get(column))).toList(),
          Set.of(),
          matched);
    }
  }

  /** Each cell with a tolerance may be wrong or not. */
  private void divide(Tuple tuple, List<Integer> open, Set<Integer> wrong, double coef) {
    if (open.isEmpty()) {
      observed(
          "found", tuple, wrong, coef, tuple.causesOf(wrong.stream().map(slots::get).toList()));
      return;
    }
    int column = open.get(0);
    double psi = PortTransform.psi(shape, tuple, slots.get(column), column);
    if (psi > 0) {
      divide(tuple, Util.skip(open), Sets.union(wrong, Set.of(column)).immutableCopy(), coef * psi);
    }
    if (psi < 1) {
      budget.evaluate(1);
      divide(tuple, Util.skip(open), wrong, coef * (1 - psi));
    }
  }

  private void observed(
      String kind, Tuple tuple, Set<Integer> wrong, double coef, Set<TableCheck> causes) {
    List<@Nullable String> cells = new ArrayList<>();
    List<@Nullable Double> expected = new ArrayList<>();
    for (int column = 0; column < slots.size(); column++) {
      Object value = tuple.value(slots.get(column));
      cells.add(text(value, column));
      expected.add(
          wrong.contains(column) ? mean(tuple, column, shape.isApproximate(column)) : null);
    }
    sink.accept(new PossibleRow(kind, cells, wrong, expected, coef, causes));
  }

  private void missed(Tuple tuple, double coef, Set<TableCheck> causes) {
    List<@Nullable String> cells = new ArrayList<>();
    List<@Nullable Double> expected = new ArrayList<>();
    Set<Integer> unknown = new HashSet<>();
    for (int column = 0; column < slots.size(); column++) {
      Object value = tuple.value(slots.get(column));
      Distribution truth = tuple.truth(slots.get(column));
      if (truth != null) {
        int own = truth.indexOf(value);
        boolean isSure = truth.size() == (own < 0 ? 1 : 2);
        value = isSure ? truth.value(own == 0 ? 1 : 0) : null;
        if (!isSure) {
          unknown.add(column);
        }
      }
      cells.add(text(value, column));
      expected.add(mean(tuple, column, false));
    }
    sink.accept(new PossibleRow("missed", cells, unknown, expected, coef, causes));
  }

  private @Nullable Double mean(Tuple tuple, int column, boolean isOutsideTolerance) {
    if (!shape.isMeasured(column)) {
      return null;
    }
    Object value = tuple.value(slots.get(column));
    Distribution truth = tuple.truth(slots.get(column));
    double observed = value instanceof Number number ? number.doubleValue() : Double.NaN;
    DoublePredicate isClose =
        reference -> isOutsideTolerance && shape.close(column, observed, reference);
    double mean = truth == null ? observed : truth.magnitudes().meanOutside(observed, isClose);
    return Double.isFinite(mean) ? mean : null;
  }

  /** A branch of a union may have fewer digits than the port's column. */
  private @Nullable String text(@Nullable Object value, int column) {
    ColumnType type = shape.columns().get(column).type();
    return type.scale() > 0 && (value instanceof Long || value instanceof BigDecimal)
        ? new BigDecimal(value.toString())
            .setScale(type.scale(), RoundingMode.HALF_UP)
            .toPlainString()
        : Cells.text(value);
  }
}
