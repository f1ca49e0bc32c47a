package dev.sunstone.app.monitor;

import com.google.common.collect.Comparators;
import dev.sunstone.app.monitor.Finding.Outcome;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides what one run's findings mean: which are warnings, which are explained by stale data, and
 * which incidents open and close.
 */
final class Triage {
  private final History history;
  private final Observation seen;
  private final Map<String, Instant> since;
  private final List<Incident> open;
  private final Set<Incident> opened = new LinkedHashSet<>();
  private final Set<String> stale;

  /** A level's state after a run. */
  enum State {
    PASSED,
    WARNING,
    SUPPRESSED,
    INCIDENT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The state of each level that was tested, and the incidents that are open or have just closed.
   */
  record Verdict(Map<Finding, State> states, List<Incident> incidents) {}

  Triage(History history, Observation seen) {
    this.history = history;
    this.seen = seen;
    this.since = history.breaches();
    this.open = new ArrayList<>(history.openIncidents());
    this.stale =
        seen.findings().stream()
            .filter(finding -> finding.outcome() == Outcome.STALE)
            .map(Finding::cause)
            .collect(Collectors.toSet());
  }

  /** A run that another monitor's later one has overtaken is recorded, and changes nothing. */
  Verdict apply() {
    boolean isOvertaken = history.lastRun().filter(last -> last.isAfter(seen.at())).isPresent();
    Set<String> tested = Set.copyOf(Sql.map(seen.findings(), Finding::level));
    Set<String> breached = seen.failing();
    Predicate<String> lasts =
        level -> breached.contains(level) || (!seen.isWhole() && !tested.contains(level));
    since.keySet().removeIf(lasts.negate());
    Map<Finding, State> states = new LinkedHashMap<>();
    seen.findings().forEach(finding -> states.put(finding, judge(finding)));
    if (isOvertaken) {
      return new Verdict(states, history.openIncidents());
    }
    history.setBreaches(since);
    for (Incident incident : open) {
      incident.details.failing.removeIf(lasts.negate());
      incident.closed = incident.hasReasonToStayOpen() ? null : seen.at();
      history.save(incident);
      if (opened.contains(incident) || !incident.isOpen()) {
        history.queueAlert(incident, seen.at());
      }
    }
    return new Verdict(states, open);
  }

  /**
   * A breach is a warning until it has lasted for {@code sustain}. Suppression restarts that wait,
   * and a move to another cause's incident does not.
   */
  private State judge(Finding finding) {
    if (!finding.isBreach()) {
      return State.PASSED;
    }
    Optional<Incident> own =
        open.stream()
            .filter(incident -> incident.details.failing.contains(finding.level()))
            .findFirst();
    if (own.isEmpty() && !Collections.disjoint(finding.staleTables(), stale)) {
      since.remove(finding.level());
      return State.SUPPRESSED;
    }
    Instant began = since.computeIfAbsent(finding.level(), absent -> seen.at());
    if (own.isEmpty() && began.plus(history.product().levels().sustain()).isAfter(seen.at())) {
      return State.WARNING;
    }
    if (own.isPresent() && hasMoved(own.get(), finding)) {
      own.get().details.failing.remove(finding.level());
      return join(incidentOf(finding), finding, seen.at());
    }
    return join(own.orElseGet(() -> incidentOf(finding)), finding, began);
  }

  /** The open incident with the same cause, or a reported one on its ports, or else a new one. */
  private Incident incidentOf(Finding finding) {
    Stream<Incident> reported =
        open.stream()
            .filter(known -> known.cause.equals(Reports.CAUSE))
            .filter(known -> known.details.held && known.damagesAny(finding.ports()));
    return Stream.concat(
            open.stream().filter(known -> known.cause.equals(finding.cause())), reported)
        .findFirst()
        .orElseGet(() -> open(finding.cause()));
  }

  private State join(Incident incident, Finding finding, Instant began) {
    incident.began = Comparators.min(incident.began, began);
    incident.add(finding, seen.blame().getOrDefault(finding.cause(), List.of()));
    return State.INCIDENT;
  }

  /** Two causes that are about as bad must not close and open incidents by turns. */
  private boolean hasMoved(Incident from, Finding finding) {
    return finding.outcome() != Outcome.FAILED
        && !from.cause.equals(Reports.CAUSE)
        && (from.cause.equals(Finding.RUN) || 2 * gain(from.cause) < gain(finding.cause()));
  }

  private double gain(String cause) {
    return seen.blame().getOrDefault(cause, List.of()).stream()
        .mapToDouble(Incident.Blamed::gain)
        .sum();
  }

  private Incident open(String cause) {
    long unsaved = opened.stream().mapToLong(incident -> incident.number).max().orElse(0);
    long number = history.numberFor(cause, unsaved);
    Incident incident = new Incident(history.product().name(), number, cause, true, seen.at());
    open.add(incident);
    opened.add(incident);
    return incident;
  }
}
