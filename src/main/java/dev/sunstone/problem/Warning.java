package dev.sunstone.problem;

import com.google.common.collect.ImmutableSet;

/** A reason to trust a result less. Scripts match on the code. */
public record Warning(String code, String message) {
  /** These tell of speed, of a file's layout or of a list's length. */
  private static final ImmutableSet<String> BESIDE_THE_NUMBERS =
      ImmutableSet.of(
          "fell-to-rerun",
          "more-rows",
          "made-up-keys",
          "figures-not-traced",
          "rows-sampled",
          "no-interval",
          "empty-rows",
          "title-skipped",
          "names-repeat",
          "total-skipped",
          "schema-not-read",
          "not-in-machine",
          "order-not-kept",
          "alert-not-sent",
          "alert-refused",
          "no-levels",
          "changes-missed");

  /** Whether a number may be wrong for this reason. */
  public boolean failsStrict() {
    return !BESIDE_THE_NUMBERS.contains(code);
  }
}
