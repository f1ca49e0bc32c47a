package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Durations;
import dev.sunstone.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The incidents that stand in a pipeline's way. */
public record Status(
    String product,
    Instant lastRun,
    Instant now,
    Optional<Duration> maxAge,
    boolean isAboutNow,
    List<Incident> incidents) {
  /** Those that are open, or with a time given, those that overlap it. */
  public static Status of(
      History history,
      List<String> ports,
      Optional<Instant> from,
      Optional<Instant> to,
      Instant now,
      Optional<Duration> maxAge) {
    Instant lastRun =
        history
            .lastRun()
            .orElseThrow(
                () ->
                    Problem.input(
                        HistoryStore.PLACE,
                        "the history has no run of "
                            + history.product().name()
                            + ", so nothing is known of it. Run `sunstone monitor`."));
    boolean isAboutNow = from.isEmpty() && to.isEmpty();
    return new Status(
        history.product().name(),
        lastRun,
        now,
        maxAge,
        isAboutNow,
        (isAboutNow ? history.openIncidents() : history.incidents())
            .stream()
                .filter(
                    incident ->
                        incident.damagesAny(ports)
                            && (isAboutNow
                                || incident.overlaps(
                                    from.orElse(Instant.EPOCH), to.orElse(Instant.MAX))))
                .toList());
  }

  public boolean passes() {
    return incidents.isEmpty() && !isStale();
  }

  private boolean isStale() {
    return maxAge.filter(most -> age().compareTo(most) > 0).isPresent();
  }

  private Duration age() {
    return Duration.between(lastRun, Comparators.max(lastRun, now));
  }

  public ObjectNode json() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("product", product)
            .put("lastRun", lastRun.toString())
            .put("ageSeconds", age().toSeconds())
            .put("stale", isStale());
    incidents.stream().map(Incident::json).forEach(json.putArray("incidents")::add);
    return json;
  }

  public List<String> lines() {
    String found =
        incidents.isEmpty() ? "no incident" : Numbers.count(incidents.size(), "incident");
    return Sql.concat(
        List.of(
            "%s: %s %s. The last run was %s ago%s."
                .formatted(
                    product,
                    found,
                    isAboutNow ? "open" : "in that time",
                    Durations.shown(age()),
                    isStale()
                        ? ", which is over --max-age. See whether the monitor has stopped"
                        : "")),
        incidents.stream().flatMap(incident -> incident.lines().stream()).toList());
  }
}
