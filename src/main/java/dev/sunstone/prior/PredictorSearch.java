package dev.sunstone.prior;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses a column's predictors, one at a time. A candidate is judged by how much better it
 * foretells unflagged values that are left out in turn. Each counts for the flagged cells of its
 * group, so a column that also tells where the flags fall gains most.
 */
final class PredictorSearch {
  static final int FEWEST_DONORS = 30;
  private static final int MOST_STEPS = 3;
  private static final int FINALISTS = 8;
  private static final int[] GROUP_SIZES = {1, 5, 20};

  /** A gain must be this many standard errors, and this share of the whole column's loss. */
  private static final double SURE = 2.5;

  private static final double WORTHWHILE = 0.005;

  /** Rows count a little even where the sample has no flag, which steadies the choice. */
  private static final double EVEN_WEIGHT = 0.25;

  private final TableSample sample;
  private final Forecast forecast;
  private final int[] donors;
  private final int[] flagged;
  private final List<Strata.Level> levels = new ArrayList<>();
  private Groups groups;
  private final double[] losses;
  private final double wholeLoss;
  private final double even;

  private record Candidate(int column, Predictor.Kind kind) {}

  private record Trial(Candidate candidate, int fewest, double gain, boolean isSure) {}

  private PredictorSearch(TableSample sample, int column) {
    this.sample = sample;
    this.forecast = new Forecast(sample, column);
    this.donors = forecast.donors();
    this.flagged = sample.flagged(column).stream().toArray();
    this.groups = Groups.whole(sample.ranks(column).length);
    this.losses = forecast.losses(groups);
    this.wholeLoss = Arrays.stream(losses).average().orElse(0);
    this.even = EVEN_WEIGHT * Math.max(1, flagged.length) / donors.length;
  }

  /**
   * The strata of a column's flagged cells.
   *
   * @param determinants those of a {@code dependency} check, which need no evidence
   * @param named the columns that its other checks read, which are tried first
   */
  static Strata learn(
      TableSample sample, int column, List<Integer> determinants, Set<Integer> named) {
    List<Predictor> certain = determinants.stream().map(Predictor::value).toList();
    if (!sample.columns().contains(column)
        || sample.donors(column).cardinality() < FEWEST_DONORS
        || !sample.columns().containsAll(determinants)) {
      return Strata.determinedBy(determinants);
    }
    PredictorSearch search = new PredictorSearch(sample, column);
    if (!certain.isEmpty()) {
      search.add(certain, 1);
    }
    List<Candidate> candidates = search.candidates(column, named);
    for (int step = 0; step < MOST_STEPS; step++) {
      List<Trial> trials =
          candidates.parallelStream()
              .map(search::attempt)
              .sorted(Comparator.comparingDouble(trial -> -trial.gain()))
              .toList();
      Optional<Trial> best = trials.stream().filter(Trial::isSure).findFirst();
      if (best.isEmpty()) {
        break;
      }
      Candidate chosen = best.get().candidate();
      search.add(List.of(sample.predictor(chosen.column(), chosen.kind())), best.get().fewest());
      candidates =
          Stream.concat(
                  candidates.stream().filter(candidate -> named.contains(candidate.column())),
                  trials.stream().map(Trial::candidate).limit(FINALISTS))
              .filter(candidate -> !candidate.equals(chosen))
              .distinct()
              .toList();
    }
    return new Strata(
        search.levels, certain.isEmpty() ? Strata.Origin.SAMPLE : Strata.Origin.DEPENDENCY);
  }

  /** Among equals the first wins, so the plainer forms come first. */
  private List<Candidate> candidates(int column, Set<Integer> named) {
    List<Candidate> candidates = new ArrayList<>();
    for (int other :
        sample.columns().stream().sorted(Comparator.comparing(c -> !named.contains(c))).toList()) {
      int[] ranks = sample.ranks(other);
      int values = sample.values(other);
      if (other != column && !sample.isMadeFrom(other, column)) {
        if (values > 1 && Ints.contains(ranks, 0)) {
          candidates.add(new Candidate(other, Predictor.Kind.NULL));
        }
        if (values > 0 && values < 0.9 * ranks.length) {
          candidates.add(new Candidate(other, Predictor.Kind.VALUE));
        }
        if (values > 8 && sample.isOrdered(other)) {
          candidates.add(new Candidate(other, Predictor.Kind.RANGE));
        }
      }
    }
    return candidates;
  }

  private Trial attempt(Candidate candidate) {
    Groups finer =
        groups.divided(
            sample.codes(candidate.column(), candidate.kind()),
            sample.mostCode(candidate.column(), candidate.kind()));
    Forecast.Totals totals = forecast.totals(finer, losses);
    int[] sizes = totals.sizes();
    int[] flags = finer.sizes(flagged);
    double best = bestGain(totals, flags);
    // Nearly every candidate ends here, which is what makes a wide table affordable.
    if (best < WORTHWHILE * wholeLoss / 2) {
      return new Trial(candidate, 1, best, false);
    }
    double[] finerLosses = forecast.losses(finer);
    List<Trial> trials = new ArrayList<>();
    for (int fewest : GROUP_SIZES) {
      double sum = 0;
      double squares = 0;
      for (int i = 0; i < donors.length; i++) {
        int group = finer.of(donors[i]);
        if (sizes[group] > fewest) {
          double gain =
              ((double) flags[group] / sizes[group] + even) * (losses[i] - finerLosses[i]);
          sum += gain;
          squares += gain * gain;
        }
      }
      double gain = sum / (flagged.length + even * donors.length);
      trials.add(
          new Trial(
              candidate,
              fewest,
              gain,
              sum > SURE * Math.sqrt(squares) && gain > WORTHWHILE * wholeLoss));
    }
    return Collections.max(
        trials, Comparator.comparing(Trial::isSure).thenComparingDouble(Trial::gain));
  }

  /**
   * The gain under the best of the group sizes, from sums over groups, and so with no standard
   * error.
   */
  private double bestGain(Forecast.Totals totals, int[] flags) {
    int[] sizes = totals.sizes();
    double[] sums = new double[GROUP_SIZES.length];
    for (int group = 0; group < sizes.length; group++) {
      if (sizes[group] > GROUP_SIZES[0]) {
        double gain =
            (flags[group] == 0 ? even : (double) flags[group] / sizes[group] + even)
                * totals.savings()[group];
        for (int i = 0; i < sums.length && sizes[group] > GROUP_SIZES[i]; i++) {
          sums[i] += gain;
        }
      }
    }
    return Doubles.max(sums) / (flagged.length + even * donors.length);
  }

  private void add(List<Predictor> predictors, int fewest) {
    levels.add(new Strata.Level(predictors, fewest));
    for (Predictor predictor : predictors) {
      groups = groups.divided(sample.codes(predictor.column(), predictor.kind()));
    }
    double[] finerLosses = forecast.losses(groups);
    int[] sizes = groups.sizes(donors);
    for (int i = 0; i < donors.length; i++) {
      losses[i] = sizes[groups.of(donors[i])] > fewest ? finerLosses[i] : losses[i];
    }
  }
}
