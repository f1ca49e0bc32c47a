package dev.sunstone.analysis.proof;

import java.util.List;

/**
 * A statement about terms. It has two values: one that comes from SQL says that a condition is
 * TRUE.
 */
sealed interface Formula {
  /** Only {@code SAME} holds of NULL. */
  enum Relation {
    SAME,
    EQUAL,
    UNEQUAL,
    BELOW,
    AT_MOST
  }

  record All(List<Formula> parts) implements Formula {}

  record Any(List<Formula> parts) implements Formula {}

  /** With {@code isExact}, two values that are equal are identical too. */
  record Comparison(Relation relation, Term left, Term right, boolean isExact) implements Formula {
    static Comparison identical(Term left, Term right) {
      return new Comparison(Relation.SAME, left, right, true);
    }

    static Comparison notNull(Term value) {
      return new Comparison(Relation.EQUAL, value, value, true);
    }
  }

  /**
   * Whether a row has a partner in a join.
   *
   * @param mark ties the answer to the row, so that it cannot both have one and have none
   * @param excluded if it has none, every way in which it could
   */
  record Partner(Comparison mark, List<Derivation> excluded) implements Formula {}
}
