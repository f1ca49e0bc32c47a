package dev.sunstone.eval.split;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a function gives on every combination of its tracked arguments' true values. */
final class Outcomes {
  private final List<@Nullable Object> observed;
  private final Map<Integer, Distribution> truths;
  private final @Nullable Object[] results;
  private final Supplier<Distribution> distribution = Suppliers.memoize(this::distribute);
  private final Map<List<Object>, Distribution> narrowed = new HashMap<>();

  /**
   * Takes the truth of each tracked argument by position. The others keep their observed values.
   */
  Outcomes(List<@Nullable Object> observed, Map<Integer, Distribution> truths) {
    this.observed = observed;
    this.truths = truths;
    this.results =
        new Object
            [truths.values().stream().mapToInt(Distribution::size).reduce(1, Math::multiplyExact)];
  }

  Set<Integer> tracked() {
    return truths.keySet();
  }

  /** The arguments of each combination. */
  List<@Nullable Object[]> rows() {
    List<@Nullable Object[]> rows = new ArrayList<>(results.length);
    for (int i = 0; i < results.length; i++) {
      @Nullable Object[] row = observed.toArray();
      combine(i, row);
      rows.add(row);
    }
    return rows;
  }

  /** Takes the function's value for each of {@link #rows}. */
  void take(Iterator<@Nullable Object> values) {
    Arrays.setAll(results, i -> values.next());
  }

  @Nullable Object result(int combination) {
    return results[combination];
  }

  /** The distribution of the function's true value. */
  Distribution results() {
    return distribution.get();
  }

  /** The truth of an argument, once it is known what a test truly gives. */
  Distribution argumentWhere(int argument, boolean result) {
    return narrowed.computeIfAbsent(
        List.of(argument, result),
        absent -> {
          Distribution.Builder values = new Distribution.Builder();
          @Nullable Object[] row = observed.toArray();
          for (int i = 0; i < results.length; i++) {
            if (Boolean.valueOf(result).equals(results[i])) {
              double weight = combine(i, row);
              values.add(row[argument], weight);
            }
          }
          return values.build();
        });
  }

  private Distribution distribute() {
    Map<@Nullable Object, Double> weights = new HashMap<>();
    @Nullable Object[] row = observed.toArray();
    for (int i = 0; i < results.length; i++) {
      weights.merge(results[i], combine(i, row), Double::sum);
    }
    Distribution.Builder values = new Distribution.Builder();
    weights.forEach(values::add);
    return values.build();
  }

  /** Writes a combination's true values into the row, and gives its weight. */
  private double combine(int combination, @Nullable Object[] row) {
    double weight = 1;
    int rest = combination;
    for (Map.Entry<Integer, Distribution> argument : truths.entrySet()) {
      Distribution truth = argument.getValue();
      int index = rest % truth.size();
      rest /= truth.size();
      row[argument.getKey()] = truth.value(index);
      // A product of many large weights would overflow.
      weight *= truths.size() == 1 ? truth.weight(index) : truth.weight(index) / truth.total();
    }
    return weight;
  }
}
