package dev.sunstone.app.monitor;

import com.google.common.collect.Comparators;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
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
    return change(() -> join(text, ports, from, to));
  }

  private List<Incident> join(String text, List<String> ports, Instant from, Optional<Instant> to) {
    Product product = history.product();
    List<Incident> joined = new ArrayList<>(history.incidents());
    joined.removeIf(known -> !known.overlaps(from, to.orElse(now)) || !known.damagesAny(ports));
    if (joined.isEmpty()) {
      // An incident of no length, which grows below as any other would.
      joined.add(new Incident(product.name(), history.numberFor(CAUSE, 0), CAUSE, false, now));
      joined.get(0).began = from;
      joined.get(0).closed = from;
    }
    Incident first = joined.get(0);
    Instant end = first.closed;
    first.began = Comparators.min(first.began, from);
    first.details.held |= to.isEmpty();
    first.closed = end == null || to.isEmpty() ? null : Comparators.max(end, to.get());
    for (Incident incident : joined) {
      incident.note(now, text, ports.isEmpty() ? Sql.map(product.ports(), Output::name) : ports);
      history.save(incident);
    }
    if (first.isOpen() && end != null) {
      history.queueAlert(first, now);
    }
    return joined;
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
    return change(() -> List.of(release(find(number))));
  }

  private Incident release(Incident incident) {
    if (!incident.details.held) {
      String state =
          incident.isOpen()
              ? " closes itself when its levels pass. Fix the data, or change the level."
              : " is closed already.";
      throw Problem.option("NUMBER", "incident " + incident.number + state);
    }
    incident.details.held = false;
    if (!incident.hasReasonToStayOpen()) {
      incident.closed = now;
      history.queueAlert(incident, now);
    }
    history.save(incident);
    return incident;
  }

  private List<String> change(Supplier<List<Incident>> work) {
    Optional.ofNullable(history.product().levels().webhook()).ifPresent(Webhook::request);
    List<Incident> changed = history.transaction(work);
    Webhook.deliver(history, warnings);
    return Incident.lines(changed);
  }

  private Incident find(long number) {
    for (Incident incident : history.incidents()) {
      if (incident.number == number) {
        return incident;
      }
    }
    String lack = "product " + history.product().name() + " has no incident " + number;
    throw Problem.option("NUMBER", lack + ". `sunstone history` lists them.");
  }
}
