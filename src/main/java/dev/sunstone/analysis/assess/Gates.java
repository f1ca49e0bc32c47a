package dev.sunstone.analysis.assess;

import dev.sunstone.problem.Warning;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the command line demands of a product, beside its ports' own gates. */
public record Gates(@Nullable Double failUnder, boolean isStrict) {
  /** A sentence on each that the product fails. */
  public List<String> breaches(Assessment result) {
    return Stream.concat(ofQuality(result).stream(), ofWarnings(result.warnings()).stream())
        .toList();
  }

  public Optional<String> ofQuality(Assessment result) {
    if (result.isInDoubt() && (failUnder != null || isStrict)) {
      return Optional.of(
          "The quality of %s is in doubt, so it fails %s."
              .formatted(
                  result.product(), failUnder == null ? "--strict" : "--fail-under " + failUnder));
    }
    return Numbers.shortfall(result.product(), result.quality(), "the --fail-under of", failUnder);
  }

  public Optional<String> ofWarnings(List<Warning> warnings) {
    List<String> codes =
        warnings.stream().filter(Warning::failsStrict).map(Warning::code).distinct().toList();
    return isStrict && !codes.isEmpty()
        ? Optional.of(
            "Under --strict, these warnings make the numbers too doubtful to pass: "
                + Sql.list(codes)
                + ".")
        : Optional.empty();
  }
}
