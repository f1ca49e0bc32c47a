package dev.sunstone.eval.split;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sunstone.check.TableCheck;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Folds a join's matches onto their outer rows. An outer row is in the observed result if any match
 * is, and in the reference with probability {@code 1 - product(1 - P(match))}, over the inner
 * source rows, each with its split copies summed. The paper has no such rule.
 */
final class CollapseTransform implements Flow.Transform {
  private final HashJoin join;
  private final Flow.Transform condition;
  private final Slot match;
  private final boolean negated;

  /** The pairs of one outer row with one inner source row. */
  private record Match(int outer, long inner) {}

  /**
   * Collapses a join whose inner side is held.
   *
   * @param condition filters pairs
   * @param match a spare slot, in which a pair remembers where it came from
   */
  CollapseTransform(HashJoin join, Flow.Transform condition, Slot match, boolean negated) {
    this.join = join;
    this.condition = condition;
    this.match = match;
    this.negated = negated;
  }

  @Override
  public List<Tuple> apply(List<Tuple> outers) {
    boolean[] observed = new boolean[outers.size()];
    double[] noneInReference = new double[outers.size()];
    Arrays.fill(noneInReference, 1);
    SetMultimap<Integer, TableCheck> causes = HashMultimap.create();
    List<Tuple> pairs = new ArrayList<>();
    for (int i = 0; i < outers.size(); i++) {
      // Whether it has a match is independent of whether the outer row itself is there.
      Tuple outer = outers.get(i).copy(1);
      outer.type = Tuple.Type.FOUND;
      outer.coef = 1;
      outer.causes = Set.of();
      for (Tuple inner : join.candidates(outer)) {
        Tuple pair = requireNonNull(CrossProductTransform.pair(outer, inner));
        pair.values[match.index()] = new Match(i, inner.source);
        pairs.add(pair);
      }
      if (pairs.size() >= Flow.BATCH || i == outers.size() - 1) {
        fold(condition.apply(pairs), observed, noneInReference, causes);
        pairs = new ArrayList<>();
      }
    }
    List<Tuple> result = new ArrayList<>();
    for (int i = 0; i < outers.size(); i++) {
      double psi = Psi.snap(observed[i] ? noneInReference[i] : 1 - noneInReference[i]);
      keep(outers.get(i), psi, observed[i] != negated, true, causes.get(i), result);
      keep(outers.get(i), 1 - psi, observed[i] != negated, false, Set.of(), result);
    }
    return result;
  }

  private void fold(
      List<Tuple> matches,
      boolean[] observed,
      double[] noneInReference,
      SetMultimap<Integer, TableCheck> causes) {
    Map<Match, Double> inReference = new LinkedHashMap<>();
    for (Tuple pair : matches) {
      Match from = (Match) requireNonNull(pair.value(match));
      observed[from.outer()] |= pair.type != Tuple.Type.MISSED;
      causes.putAll(from.outer(), pair.causes);
      if (pair.type != Tuple.Type.EXTRA) {
        inReference.merge(from, pair.coef, Double::sum);
      }
    }
    inReference.forEach((from, chance) -> noneInReference[from.outer()] *= 1 - Psi.snap(chance));
  }

  private static void keep(
      Tuple outer,
      double share,
      boolean passes,
      boolean wrongly,
      Set<TableCheck> causes,
      List<Tuple> result) {
    if (share > 0) {
      Tuple copy = outer.copy(share);
      copy.blame(causes);
      if (FilterBooleanTransform.filter(copy, passes, wrongly)) {
        result.add(copy);
      }
    }
  }
}
