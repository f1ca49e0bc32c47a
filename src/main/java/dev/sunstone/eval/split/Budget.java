package dev.sunstone.eval.split;

import java.util.Locale;

/** What one run of {@code split} may hold and do. Past it, the run stops at once. */
public final class Budget {
  private final long mostHeld;
  private final long mostPairs;
  private final long mostEvaluations;
  private long held;
  private long pairs;
  private long evaluations;

  private Budget(long mostHeld, long mostPairs, long mostEvaluations) {
    this.mostHeld = mostHeld;
    this.mostPairs = mostPairs;
    this.mostEvaluations = mostEvaluations;
  }

  /** The work below which exact counts are worth more than the time that sampling saves. */
  public static Budget modest() {
    return new Budget(2_000_000, 5_000_000, 2_000_000);
  }

  /** The work that fits a 2 GB heap and a few minutes. */
  public static Budget utmost() {
    return new Budget(5_000_000, 200_000_000, 20_000_000);
  }

  void hold(long tuples) {
    held = spend(held, tuples, mostHeld, "hold more than %,d tuples");
  }

  void pair(long tuples) {
    pairs = spend(pairs, tuples, mostPairs, "join more than %,d pairs of tuples");
  }

  void evaluate(long arguments) {
    evaluations = spend(evaluations, arguments, mostEvaluations, "try more than %,d true values");
  }

  private static long spend(long spent, long more, long most, String what) {
    if (more > most - spent) {
      throw new Unsplittable("`split` would " + String.format(Locale.ROOT, what, most));
    }
    return spent + more;
  }
}
