package dev.sunstone.analysis.verify;

import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Property;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code verify} found for one property.
 *
 * @param counterexamples rows that refute it, if it is refuted
 * @param error what stopped the test, if it failed
 */
public record Verdict(
    String port,
    Property property,
    Outcome outcome,
    String reason,
    @Nullable RowList counterexamples,
    @Nullable Problem error) {
  /** How far the property is known to be true. */
  public enum Outcome {
    /** From the plans, for all data that fits the keys. */
    PROVED,
    /** On this data only. */
    HOLDS,
    REFUTED,
    FAILED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
