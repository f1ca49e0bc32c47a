package dev.sunstone.eval.split;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The paper's GetSplittingPsi: the chance that a function of the true values differs from its
 * observed value. The function is tried on every true value, once for all tuples that agree on the
 * rest of its arguments.
 */
final class Psi {
  private static final double ROUNDING = 1e-12;

  /** Above this share, subtracting a cell's own weight from a shared sum would lose digits. */
  private static final double DOMINANT = 0.99;

  private final RowFunction function;
  private final Budget budget;
  private final Map<Case, Outcomes> known = new HashMap<>();

  /**
   * A function's arguments: the truth of each tracked one, and observed values.
   *
   * @param shared the one tracked argument, if its observed value is left out so that cases
   *     coincide
   */
  private record Case(
      List<@Nullable Distribution> truths, List<@Nullable Object> observed, int shared) {}

  Psi(RowFunction function, Budget budget) {
    this.function = function;
    this.budget = budget;
  }

  static double snap(double chance) {
    if (chance < ROUNDING) {
      return 0;
    }
    return chance > 1 - ROUNDING ? 1 : chance;
  }

  /** Tries the function for these tuples, in as few calls to the database as possible. */
  void prepare(List<Tuple> tuples) {
    Map<Set<Integer>, List<Outcomes>> byTracked = new HashMap<>();
    for (Tuple tuple : tuples) {
      known.computeIfAbsent(
          caseOf(tuple, true),
          absent -> {
            Outcomes outcomes = enumerate(absent);
            byTracked
                .computeIfAbsent(outcomes.tracked(), tracked -> new ArrayList<>())
                .add(outcomes);
            return outcomes;
          });
    }
    byTracked.forEach(this::evaluate);
  }

  /** The chance, with what the function does on the true values. */
  record Split(double psi, Outcomes outcomes) {}

  Split of(Tuple tuple) {
    Object observed = tuple.value(function.result());
    Case wide = caseOf(tuple, true);
    Outcomes outcomes = requireNonNull(known.get(wide));
    double own = 0;
    if (wide.shared() >= 0) {
      Distribution truth = requireNonNull(wide.truths().get(wide.shared()));
      int index = truth.indexOf(tuple.value(function.arguments().get(wide.shared())));
      // A zero divisor gives another result as a true value than as an observed one.
      if (index >= 0 && Cells.compare(outcomes.result(index), observed) != 0) {
        outcomes =
            known.computeIfAbsent(caseOf(tuple, false), exact -> evaluated(enumerate(exact)));
      } else if (index >= 0) {
        own = truth.weight(index);
      }
    }
    Distribution results = outcomes.results();
    return new Split(
        snap((results.total() - results.weightOf(observed)) / (results.total() - own)), outcomes);
  }

  private Case caseOf(Tuple tuple, boolean mayShare) {
    List<@Nullable Distribution> truths = new ArrayList<>();
    function.arguments().forEach(slot -> truths.add(tuple.truth(slot)));
    @Nullable Object[] observed = function.argumentsOf(tuple);
    int[] tracked = IntStream.range(0, truths.size()).filter(i -> truths.get(i) != null).toArray();
    Distribution first = requireNonNull(truths.get(tracked[0]));
    if (mayShare
        && tracked.length == 1
        && first.weightOf(observed[tracked[0]]) < DOMINANT * first.total()) {
      observed[tracked[0]] = null;
      return new Case(truths, Arrays.asList(observed), tracked[0]);
    }
    return new Case(truths, Arrays.asList(observed), -1);
  }

  private Outcomes enumerate(Case wanted) {
    Map<Integer, Distribution> truths = new TreeMap<>();
    long combinations = 1;
    for (int i = 0; i < wanted.truths().size(); i++) {
      Distribution truth = wanted.truths().get(i);
      if (truth != null) {
        combinations = LongMath.saturatedMultiply(combinations, truth.size());
        truths.put(i, i == wanted.shared() ? truth : truth.without(wanted.observed().get(i)));
      }
    }
    budget.evaluate(combinations);
    return new Outcomes(wanted.observed(), truths);
  }

  private Outcomes evaluated(Outcomes outcomes) {
    evaluate(outcomes.tracked(), List.of(outcomes));
    return outcomes;
  }

  private void evaluate(Set<Integer> tracked, List<Outcomes> all) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    all.forEach(outcomes -> rows.addAll(outcomes.rows()));
    Iterator<@Nullable Object> results = function.evaluate(rows, tracked).iterator();
    all.forEach(outcomes -> outcomes.take(results));
  }
}
