package dev.sunstone.plan;

import dev.sunstone.frontend.passes.SubQueries;
import dev.sunstone.frontend.text.CaseTwins;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the names that a user wrote from those that Calcite made up. */
final class Aliases {
  private Aliases() {}

  static Optional<String> of(@Nullable String name) {
    return Optional.ofNullable(name)
        .filter(n -> !n.contains("$") && !n.equals("QualifyExpression"))
        .map(CaseTwins::plain);
  }

  /** The alias of a carried column. Calcite numbers a repeated name, which is no alias. */
  static Optional<String> of(String name, String carried) {
    return of(name)
        .filter(alias -> !SubQueries.stem(alias).equalsIgnoreCase(SubQueries.stem(carried)));
  }
}
