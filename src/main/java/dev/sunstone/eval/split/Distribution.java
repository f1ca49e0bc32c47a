package dev.sunstone.eval.split;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Weighted values, in order. As the truth of a wrong cell, it stands for its values other than the
 * observed one, which lets cells with different observed values share it.
 */
final class Distribution {
  /** The truth of a cell that is wrong, and whose true value nothing asks for. */
  static final Distribution UNREAD = new Builder().build();

  private final @Nullable Object[] values;
  private final double[] weights;
  private final double total;
  private final Supplier<Magnitudes> magnitudes = Suppliers.memoize(() -> new Magnitudes(this));

  private Distribution(@Nullable Object[] values, double[] weights) {
    this.values = values;
    this.weights = weights;
    this.total = Arrays.stream(weights).sum();
  }

  int size() {
    return values.length;
  }

  @Nullable Object value(int index) {
    return values[index];
  }

  double weight(int index) {
    return weights[index];
  }

  double total() {
    return total;
  }

  /** The value's index, or a negative number. */
  int indexOf(@Nullable Object value) {
    return Arrays.binarySearch(values, value, Cells::compare);
  }

  double weightOf(@Nullable Object value) {
    int index = indexOf(value);
    return index < 0 ? 0 : weights[index];
  }

  Distribution without(@Nullable Object value) {
    int excluded = indexOf(value);
    if (excluded < 0) {
      return this;
    }
    return new Distribution(
        ArrayUtils.remove(values, excluded), ArrayUtils.remove(weights, excluded));
  }

  Magnitudes magnitudes() {
    return magnitudes.get();
  }

  /** Gathers values in any order, and adds up the weights of equal ones. */
  static final class Builder {
    private final List<Entry> entries = new ArrayList<>();

    private record Entry(@Nullable Object value, double weight) {}

    Builder add(@Nullable Object value, double weight) {
      entries.add(new Entry(value, weight));
      return this;
    }

    Distribution build() {
      entries.sort((a, b) -> Cells.compare(a.value(), b.value()));
      @Nullable Object[] values = new Object[entries.size()];
      double[] weights = new double[entries.size()];
      int size = 0;
      for (Entry entry : entries) {
        if (size == 0 || Cells.compare(values[size - 1], entry.value()) != 0) {
          values[size++] = entry.value();
        }
        weights[size - 1] += entry.weight();
      }
      return new Distribution(Arrays.copyOf(values, size), Arrays.copyOf(weights, size));
    }
  }
}
