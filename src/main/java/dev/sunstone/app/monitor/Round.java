package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.app.report.Grid;
import dev.sunstone.app.report.Lead;
import dev.sunstone.app.report.Phrases;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Deadline;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Durations;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of the monitor, once it is in the history. */
public final class Round {
  private final long id;
  private final String product;
  private final Observation seen;
  private final Triage.Verdict verdict;

  private Round(long id, String product, Observation seen, Triage.Verdict verdict) {
    this.id = id;
    this.product = product;
    this.seen = seen;
    this.verdict = verdict;
  }

  /**
   * Tests the levels, records the run with all that follows from it in one transaction, and posts
   * the alerts.
   *
   * @param retried the levels to keep to, if this is a retry
   * @param limit how long the tests may take, or zero
   */
  public static Round run(
      History history,
      Settings settings,
      Instant now,
      Optional<Set<String>> retried,
      Duration limit,
      Activity whole,
      Warnings warnings) {
    Product product = history.product();
    Optional.ofNullable(product.levels().webhook()).ifPresent(Webhook::request);
    Activity activity = whole.another();
    Observation seen;
    try (Deadline deadline = new Deadline(limit, whole::isCancelled, activity)) {
      seen =
          new Observer(product, settings, now, retried, activity, warnings)
              .observe(
                  () ->
                      Optional.of(
                              Problem.of(
                                  Problem.Kind.SOURCE,
                                  "the run took longer than --timeout "
                                      + Durations.shown(limit)
                                      + ". Raise it.",
                                  null))
                          .filter(late -> deadline.hasPassed()));
    }
    return record(history, seen, retried.isPresent(), warnings);
  }

  /** Records a run that could not even start, under the product as it last was. */
  public static Round failed(History history, Instant now, Problem problem, Warnings warnings) {
    Finding failure =
        Finding.failed(Finding.RUN, problem, Sql.map(history.product().outputs(), Output::name));
    return record(
        history,
        new Observation(
            now,
            List.of(failure),
            false,
            Optional.empty(),
            Optional.empty(),
            Map.of(),
            List.of(problem)),
        false,
        warnings);
  }

  private static Round record(
      History history, Observation seen, boolean isRetry, Warnings warnings) {
    Round round =
        history.transaction(
            () -> {
              Triage.Verdict verdict = new Triage(history, seen).apply();
              return new Round(
                  history.add(seen.at(), isRetry, levels(verdict), seen.estimate()),
                  history.product().name(),
                  seen,
                  verdict);
            });
    Webhook.deliver(history, warnings);
    return round;
  }

  public boolean hasOpenIncident() {
    return verdict.incidents().stream().anyMatch(Incident::isOpen);
  }

  public List<Problem> errors() {
    return seen.errors();
  }

  /** The levels that are worth a retry. */
  public Set<String> failing() {
    return seen.findings().stream()
        .filter(Finding::isBreach)
        .map(Finding::level)
        .collect(Collectors.toSet());
  }

  public ObjectNode json() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("product", product)
            .put("run", id)
            .put("at", seen.at().toString())
            .put("quality", seen.estimate().map(Assessment::quality).orElse(null));
    json.set("levels", levels(verdict));
    verdict.incidents().stream().map(Incident::json).forEach(json.putArray("incidents")::add);
    seen.refreshed().ifPresent(refreshed -> json.set("refresh", refreshed.json()));
    return json;
  }

  public List<String> lines() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "Run %d at %s. %s"
                    .formatted(
                        id,
                        seen.at(),
                        seen.estimate()
                            .map(Phrases::headline)
                            .orElse(product + " was not assessed")),
                ""));
    seen.estimate().ifPresent(estimate -> lines.addAll(1, Lead.of(estimate)));
    seen.refreshed().ifPresent(refreshed -> lines.addAll(Sql.concat(refreshed.lines(), "")));
    if (!verdict.states().isEmpty()) {
      lines.addAll(
          Sql.concat(
              new Grid(
                      "lll",
                      List.of("level", "state", ""),
                      verdict.states().entrySet().stream()
                          .map(
                              level ->
                                  List.of(
                                      level.getKey().level(),
                                      level.getValue().toString(),
                                      level.getKey().message()))
                          .toList())
                  .lines(),
              ""));
    }
    verdict.incidents().forEach(incident -> lines.addAll(incident.lines()));
    return hasOpenIncident() ? lines : Sql.concat(lines, "No incident is open.");
  }

  private static ArrayNode levels(Triage.Verdict verdict) {
    ArrayNode levels = JsonNodeFactory.instance.arrayNode();
    verdict
        .states()
        .forEach(
            (finding, state) ->
                levels
                    .addObject()
                    .put("name", finding.level())
                    .put("state", state.toString())
                    .put("value", finding.value())
                    .put("message", finding.message()));
    return levels;
  }
}
