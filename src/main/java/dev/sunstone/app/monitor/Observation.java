package dev.sunstone.app.monitor;

import static java.util.stream.Collectors.toSet;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.app.stage.Refreshed;
import dev.sunstone.problem.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one run saw.
 *
 * @param isWhole whether every level was tested, so that one with no finding no longer exists
 * @param blame for each cause, its checks that would gain most
 */
record Observation(
    Instant at,
    List<Finding> findings,
    boolean isWhole,
    Optional<Assessment> estimate,
    Optional<Refreshed> refreshed,
    Map<String, List<Incident.Blamed>> blame,
    List<Problem> errors) {
  /** The levels that did not pass. */
  Set<String> failing() {
    return findings.stream().filter(Finding::isBreach).map(Finding::level).collect(toSet());
  }
}
