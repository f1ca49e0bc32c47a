package dev.sunstone.app.monitor;

import com.google.common.collect.Comparators;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What users add to the history: incidents that they saw, notes, and the end of what they reported.
 */
public record Reports(History history, Instant now, Warnings warnings) {
  static final String CAUSE = "reported";

  /**
   * Joins every incident that overlaps it in time and ports, and the earliest of them grows to
   * cover it. Without an end it stays open until it is closed.
   */
  public List<String> report(String text, List<String> ports, Instant from, Optional<Instant> to) {
    return change(
        () -> {
          List<Incident> overlapping =
              history.incidents().stream()
                  .filter(known -> known.overlaps(from, to.orElse(now)) && known.damagesAny(ports))
                  .toList();
          Incident first =
              overlapping.isEmpty()
                  ? new Incident(
                      history.product().name(),
                      history.numberFor(CAUSE, 0),
                      CAUSE,
                      false,
                      from,
                      now)
                  : overlapping.get(0);
          boolean wasOpen = !overlapping.isEmpty() && first.isOpen();
          Instant end = overlapping.isEmpty() ? from : first.closed;
          first.began = Comparators.min(first.began, from);
          first.keepOpenBy(level -> true, first.details.held() || to.isEmpty());
          first.closed = end == null || to.isEmpty() ? null : Comparators.max(end, to.get());
          List<Incident> joined = overlapping.isEmpty() ? List.of(first) : overlapping;
          List<String> named =
              ports.isEmpty() ? Sql.map(history.product().ports(), Output::name) : ports;
          joined.forEach(
              incident -> {
                incident.note(now, text, named);
                history.save(incident);
              });
          if (first.isOpen() && !wasOpen) {
            history.queueAlert(first, now);
          }
          return joined;
        });
  }

  public List<String> annotate(long number, String text) {
    return change(
        () -> {
          Incident incident = find(number);
          incident.note(now, text, List.of());
          history.save(incident);
          return List.of(incident);
        });
  }

  /** Ends a user's report. An incident whose levels still fail closes when they pass. */
  public List<String> close(long number) {
    return change(
        () -> {
          Incident incident = find(number);
          if (!incident.details.held()) {
            throw Problem.input(
                Place.option("NUMBER"),
                "incident "
                    + number
                    + (incident.isOpen()
                        ? " closes itself when its levels pass. Fix the data, or change the level."
                        : " is closed already."));
          }
          incident.keepOpenBy(level -> true, false);
          if (!incident.hasReasonToStayOpen()) {
            incident.closed = now;
            history.queueAlert(incident, now);
          }
          history.save(incident);
          return List.of(incident);
        });
  }

  private List<String> change(Supplier<List<Incident>> work) {
    Optional.ofNullable(history.product().levels().webhook()).ifPresent(Webhook::request);
    List<Incident> changed = history.transaction(work);
    Webhook.deliver(history, warnings);
    return changed.stream().flatMap(incident -> incident.lines().stream()).toList();
  }

  private Incident find(long number) {
    return history.incidents().stream()
        .filter(incident -> incident.number == number)
        .findFirst()
        .orElseThrow(
            () ->
                Problem.input(
                    Place.option("NUMBER"),
                    "product "
                        + history.product().name()
                        + " has no incident "
                        + number
                        + ". `sunstone history` lists them."));
  }
}
