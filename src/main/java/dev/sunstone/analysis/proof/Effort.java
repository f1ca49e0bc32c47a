package dev.sunstone.analysis.proof;

/**
 * Bounds the work of one proof, since containment is NP-hard. It counts steps, so a verdict does
 * not depend on the machine.
 */
final class Effort {
  private static final long MOST_STEPS = 2_000_000;

  private long steps;

  /** The proof would take too long. */
  static final class Spent extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  void spend(long more) {
    steps += more;
    if (steps > MOST_STEPS) {
      throw new Spent();
    }
  }
}
