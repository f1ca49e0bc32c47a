package dev.sunstone.app.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.app.report.Grid;
import dev.sunstone.app.report.JsonReport;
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

/** One run of the monitor, once it is in the history. */
public record Round(long id, String product, Observation seen, Triage.Verdict verdict) {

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
      String advice =
          "the run took longer than --timeout " + Durations.shown(limit) + ". Raise it.";
      Problem late = Problem.source(advice, null);
      seen =
          new Observer(product, settings, now, retried, activity, warnings)
              .observe(() -> deadline.hasPassed() ? Optional.of(late) : Optional.empty());
    }
    return record(history, seen, retried.isPresent(), warnings);
  }

  /** Records a run that could not even start, under the product as it last was. */
  public static Round failed(History history, Instant now, Problem problem, Warnings warnings) {
    Finding failure =
        Finding.failed(Finding.RUN, problem, Sql.map(history.product().outputs(), Output::name));
    Observation seen =
        new Observation(
            now,
            List.of(failure),
            false,
            Optional.empty(),
            Optional.empty(),
            Map.of(),
            List.of(problem));
    return record(history, seen, false, warnings);
  }

  private static Round record(
      History history, Observation seen, boolean isRetry, Warnings warnings) {
    Round round =
        history.transaction(
            () -> {
              Triage.Verdict verdict = new Triage(history, seen).apply();
              long id = history.add(seen.at(), isRetry, levels(verdict), seen.estimate());
              return new Round(id, history.product().name(), seen, verdict);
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
    return seen.failing();
  }

  public ObjectNode json() {
    ObjectNode json =
        JsonReport.object()
            .put("product", product)
            .put("run", id)
            .put("at", seen.at().toString())
            .put("quality", seen.estimate().map(Assessment::quality).orElse(null));
    json.set("levels", levels(verdict));
    json.set("incidents", Incident.json(verdict.incidents()));
    seen.refreshed().ifPresent(refreshed -> json.set("refresh", refreshed.json()));
    return json;
  }

  public List<String> lines() {
    String headline = seen.estimate().map(Phrases::headline).orElse(product + " was not assessed");
    List<String> lines = new ArrayList<>();
    lines.add("Run %d at %s. %s".formatted(id, seen.at(), headline));
    lines.addAll(Sql.concat(seen.estimate().map(Lead::of).orElse(List.of()), ""));
    seen.refreshed().ifPresent(refreshed -> lines.addAll(Sql.concat(refreshed.lines(), "")));
    Grid<Finding> levels =
        Grid.ifAny(List.copyOf(verdict.states().keySet()))
            .left("level", Finding::level)
            .left("state", finding -> String.valueOf(verdict.states().get(finding)))
            .left("", Finding::message);
    lines.addAll(Sql.concat(levels.lines(), ""));
    lines.addAll(Incident.lines(verdict.incidents()));
    return hasOpenIncident() ? lines : Sql.concat(lines, "No incident is open.");
  }

  private static ArrayNode levels(Triage.Verdict verdict) {
    ArrayNode levels = History.JSON.createArrayNode();
    for (Finding finding : verdict.states().keySet()) {
      levels
          .addObject()
          .put("name", finding.level())
          .put("state", String.valueOf(verdict.states().get(finding)))
          .put("value", finding.value())
          .put("message", finding.message());
    }
    return levels;
  }
}
