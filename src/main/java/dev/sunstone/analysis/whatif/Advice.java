package dev.sunstone.analysis.whatif;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What would catch more of an error. A line has passed on today's data, and has been tried.
 *
 * @param line for the `checks` of an input, or null if no check would help
 * @param dbtTest the same for dbt's {@code data_tests}, if dbt has such a test
 * @param where the list to which the line belongs, in words
 * @param caught the share that would be caught with it
 * @param remark what to know before adding it, or what to do without one
 */
public record Advice(
    @Nullable String line,
    @Nullable String dbtTest,
    boolean isForDbt,
    String where,
    double caught,
    @Nullable String remark) {
  /** The line that belongs {@link #where} it says. */
  public Optional<String> shown() {
    return Optional.ofNullable(isForDbt ? dbtTest : line);
  }
}
