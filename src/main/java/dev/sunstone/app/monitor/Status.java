package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Durations;
import dev.sunstone.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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
    String product = history.product().name();
    String unknown =
        "the history has no run of "
            + product
            + ", so nothing is known of it. Run `sunstone monitor`.";
    Instant lastRun =
        history.lastRun().orElseThrow(() -> Problem.input(HistoryStore.PLACE, unknown));
    boolean isAboutNow = from.isEmpty() && to.isEmpty();
    Predicate<Incident> isInTime =
        each -> isAboutNow || each.overlaps(from.orElse(Instant.EPOCH), to.orElse(Instant.MAX));
    List<Incident> all = isAboutNow ? history.openIncidents() : history.incidents();
    List<Incident> found =
        all.stream().filter(isInTime.and(each -> each.damagesAny(ports))).toList();
    return new Status(product, lastRun, now, maxAge, isAboutNow, found);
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
    return JsonReport.object()
        .put("product", product)
        .put("lastRun", lastRun.toString())
        .put("ageSeconds", age().toSeconds())
        .put("stale", isStale())
        .set("incidents", Incident.json(incidents));
  }

  public List<String> lines() {
    String found =
        incidents.isEmpty() ? "no incident" : Numbers.count(incidents.size(), "incident");
    String time = isAboutNow ? "open" : "in that time";
    String alarm =
        isStale() ? ", which is over --max-age. See whether the monitor has stopped" : "";
    String last = "The last run was " + Durations.shown(age()) + " ago" + alarm + ".";
    return Sql.concat(
        List.of(product + ": " + found + " " + time + ". " + last), Incident.lines(incidents));
  }
}
