package dev.sunstone.eval.split;

import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Shape;
import dev.sunstone.eval.compare.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The root. A found tuple with a wrong cell in the key becomes one extra and one missed tuple,
 * which is the paper's change of key. A cell with a tolerance is wrong only with the chance that
 * its true value lies outside. Then the coefficients are summed.
 */
final class PortTransform implements Consumer<List<Tuple>> {
  private final Shape shape;
  private final List<Slot> slots;
  private final List<Integer> values;
  private final int[] measured;
  private final Sum[] wrong;
  private final Sum[] difference;
  private final Sum[] excess;
  private final Sum[] magnitude;
  private final Sum[] total;
  private final Sum similar = new Sum();
  private final Sum different = new Sum();
  private final Sum missed = new Sum();
  private final Sum extra = new Sum();

  PortTransform(Shape shape, List<Slot> slots) {
    this.shape = shape;
    this.slots = slots;
    this.values = shape.values();
    this.measured = values.stream().filter(shape::isMeasured).mapToInt(i -> i).toArray();
    this.wrong = Sum.several(slots.size());
    this.difference = Sum.several(slots.size());
    this.excess = Sum.several(slots.size());
    this.magnitude = Sum.several(slots.size());
    this.total = Sum.several(slots.size());
    IntStream.range(0, slots.size())
        .filter(i -> shape.isMeasured(i) || shape.isApproximate(i))
        .forEach(i -> slots.get(i).ask(Slot.Need.MAGNITUDES));
  }

  @Override
  public void accept(List<Tuple> tuples) {
    for (Tuple tuple : tuples) {
      if (tuple.type == Tuple.Type.MISSED) {
        addMissed(tuple, tuple.coef);
      } else if (tuple.type == Tuple.Type.EXTRA) {
        addExtra(tuple, tuple.coef);
      } else if (tuple.tracksAny()) {
        addTracked(tuple);
      } else {
        similar.add(tuple.coef);
        measure(tuple, tuple.coef);
      }
    }
  }

  Tally tally() {
    Counts counts = new Counts(similar.value(), different.value(), missed.value(), extra.value());
    List<CellErrors> cells = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      cells.add(
          new CellErrors(
              wrong[i].value(),
              0,
              difference[i].value(),
              excess[i].value(),
              magnitude[i].value(),
              total[i].value()));
    }
    return new Tally(Math.round(counts.observed()), List.of(counts), cells, false);
  }

  private void addTracked(Tuple tuple) {
    double matched = tuple.coef;
    for (int column : shape.key()) {
      matched *= 1 - psi(shape, tuple, slots.get(column), column);
    }
    if (matched < tuple.coef) {
      addMissed(tuple, tuple.coef - matched);
      addExtra(tuple, tuple.coef - matched);
    }
    double right = matched;
    for (int column : values) {
      double psi = psi(shape, tuple, slots.get(column), column);
      wrong[column].add(matched * psi);
      right *= 1 - psi;
    }
    similar.add(right);
    different.add(matched - right);
    if (matched > 0) {
      measure(tuple, matched);
    }
  }

  /** The chance that a cell counts as wrong. */
  static double psi(Shape shape, Tuple tuple, Slot slot, int column) {
    Distribution truth = tuple.truth(slot);
    if (truth == null) {
      return 0;
    }
    if (shape.isApproximate(column) && tuple.value(slot) instanceof Number observed) {
      return truth
          .magnitudes()
          .chanceOutside(
              observed, reference -> shape.close(column, observed.doubleValue(), reference));
    }
    return 1;
  }

  private void addMissed(Tuple tuple, double coef) {
    missed.add(coef);
    for (int column : measured) {
      Object value = tuple.value(slots.get(column));
      Distribution truth = tuple.truth(slots.get(column));
      double size =
          truth == null ? Magnitudes.magnitude(value) : truth.magnitudes().meanMagnitude(value);
      double mean = truth == null ? Magnitudes.amount(value) : truth.magnitudes().mean(value);
      magnitude[column].add(coef * size);
      difference[column].add(coef * (Double.isFinite(mean) ? size : Double.POSITIVE_INFINITY));
      excess[column].add(-coef * mean);
    }
  }

  private void addExtra(Tuple tuple, double coef) {
    extra.add(coef);
    for (int column : measured) {
      double value = Magnitudes.amount(tuple.value(slots.get(column)));
      difference[column].add(coef * Math.abs(value));
      excess[column].add(coef * value);
      total[column].add(coef * value);
    }
  }

  private void measure(Tuple tuple, double matched) {
    for (int column : measured) {
      Object observed = tuple.value(slots.get(column));
      total[column].add(matched * Magnitudes.amount(observed));
      Distribution truth = tuple.truth(slots.get(column));
      if (truth == null) {
        magnitude[column].add(matched * Magnitudes.magnitude(observed));
      } else {
        magnitude[column].add(matched * truth.magnitudes().meanMagnitude(observed));
        difference[column].add(matched * truth.magnitudes().meanDistance(observed));
        excess[column].add(matched * truth.magnitudes().meanExcess(observed));
      }
    }
  }
}
