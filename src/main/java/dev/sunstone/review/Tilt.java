package dev.sunstone.review;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.Doubles;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.math3.special.Gamma;
import org.jspecify.annotations.Nullable;

/**
 * Bends the prior's draws towards a column's reviewed corrections, as when large values are the
 * ones that get lost. Values fall in a few bins. Each world draws the bins' true shares, keeps as
 * many of the prior's draws as fit them, and replaces the rest by corrections.
 */
final class Tilt {
  private static final int MOST_VALUES = 8;

  /**
   * How many corrections the prior is worth. The last means that it is right, and has most of the
   * belief.
   */
  private static final double[] STRENGTHS = {0.5, 2, 8, 32, 1e6};

  private static final double[] BELIEF = {0.05, 0.05, 0.05, 0.05, 0.8};

  private static final double LEAST_SHARE = 1e-3;
  private static final int MOST_SLOTS = 48;

  private final ColumnType type;
  private final List<Double> cuts;

  /** The values with a bin to themselves. They come after NULL's, and before those of the rest. */
  private final List<String> values;

  /**
   * One class in one world.
   *
   * @param kept for each bin, the chance that a draw in it stands
   * @param replacements equally likely values for those that do not
   */
  record InWorld(List<Double> kept, List<@Nullable String> replacements) {}

  Tilt(ColumnType type, List<Double> cuts, List<Observation> corrected, boolean hasFewValues) {
    this.type = type;
    this.cuts = cuts;
    Multiset<String> counts = TreeMultiset.create();
    corrected.stream().flatMap(cell -> Stream.ofNullable(cell.truth())).forEach(counts::add);
    this.values =
        Multisets.copyHighestCountFirst(counts).elementSet().stream()
            .filter(value -> hasFewValues || counts.count(value) > Math.max(1, counts.size() / 10))
            .limit(MOST_VALUES)
            .toList();
  }

  int bins() {
    return 2 + values.size() + cuts.size();
  }

  /** What {@code result} gives for the bin of a value. */
  Expr byBin(Expr value, IntFunction<Expr> result) {
    Exprs tests =
        list(
            value.isNull(),
            each(values, own -> value.eq(lit(own).cast(type))),
            each(cuts, cut -> value.asDouble().le(real(cut))));
    return Op.CASE.of(
        each(Util.range(tests.size()), bin -> Op.WHEN.of(tests.get(bin), result.apply(bin))),
        Op.ELSE.of(result.apply(tests.size())));
  }

  /**
   * Takes a class's corrections, and how many of the prior's draws for its cells fall in each bin.
   */
  InWorld in(List<Observation> corrected, double[] drawn, Chance chance) {
    List<List<Observation>> byBin =
        Util.range(bins()).stream()
            .map(bin -> corrected.stream().filter(cell -> binOf(cell.truth()) == bin).toList())
            .toList();
    double all = Arrays.stream(drawn).sum();
    List<Double> kept = new ArrayList<>(Collections.nCopies(bins(), 1.0));
    if (corrected.isEmpty() || all == 0) {
      return new InWorld(kept, List.of());
    }
    double[] prior = Arrays.stream(drawn).map(count -> count / all).toArray();
    double[] shares = shares(prior, byBin, chance);
    double[] lacking =
        IntStream.range(0, bins())
            .mapToDouble(
                bin -> byBin.get(bin).isEmpty() ? 0 : Math.max(0, shares[bin] - prior[bin]))
            .toArray();
    double moved = Arrays.stream(lacking).sum();
    double spare =
        IntStream.range(0, bins()).mapToDouble(bin -> Math.max(0, prior[bin] - shares[bin])).sum();
    if (moved < 2 * LEAST_SHARE) {
      return new InWorld(kept, List.of());
    }
    for (int bin = 0; bin < bins(); bin++) {
      kept.set(
          bin, prior[bin] > shares[bin] ? 1 - (1 - shares[bin] / prior[bin]) * moved / spare : 1);
    }
    double[] logs = Arrays.stream(lacking).map(Math::log).toArray();
    List<@Nullable String> replacements = new ArrayList<>();
    while (replacements.size() < Math.min(MOST_SLOTS, 4 * corrected.size())) {
      List<Observation> bin = byBin.get(chance.pick(logs));
      if (!bin.isEmpty()) {
        replacements.add(bin.get((int) (chance.uniform() * bin.size())).truth());
      }
    }
    return new InWorld(kept, replacements);
  }

  private double[] shares(double[] prior, List<List<Observation>> byBin, Chance chance) {
    double[] base =
        Arrays.stream(prior)
            .map(share -> (share + LEAST_SHARE) / (1 + bins() * LEAST_SHARE))
            .toArray();
    int corrections = byBin.stream().mapToInt(List::size).sum();
    double[] logs = new double[STRENGTHS.length];
    for (int i = 0; i < logs.length; i++) {
      logs[i] =
          Math.log(BELIEF[i])
              + Gamma.logGamma(STRENGTHS[i])
              - Gamma.logGamma(STRENGTHS[i] + corrections);
      for (int bin = 0; bin < bins(); bin++) {
        logs[i] +=
            Gamma.logGamma(STRENGTHS[i] * base[bin] + byBin.get(bin).size())
                - Gamma.logGamma(STRENGTHS[i] * base[bin]);
      }
    }
    int strength = chance.pick(logs);
    return strength == logs.length - 1
        ? prior
        : chance.dirichlet(
            IntStream.range(0, bins())
                .mapToDouble(bin -> STRENGTHS[strength] * base[bin] + byBin.get(bin).size())
                .toArray());
  }

  private int binOf(@Nullable String value) {
    if (value == null || values.contains(value)) {
      return value == null ? 0 : 1 + values.indexOf(value);
    }
    double number = Objects.requireNonNullElse(Doubles.tryParse(value), Double.NaN);
    return 1 + values.size() + (int) cuts.stream().filter(cut -> !(number <= cut)).count();
  }
}
