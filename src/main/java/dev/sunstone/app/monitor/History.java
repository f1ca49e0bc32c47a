package dev.sunstone.app.monitor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import dev.sunstone.product.TextFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** One product's part of a history: its runs, its breaches, its incidents and its unsent alerts. */
public final class History {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Fields that the history adds to a report and to an alert. */
  private static final String FILE = "productFile";

  private static final String NOT_BEFORE = "notBefore";

  private final HistoryStore store;
  private final Product product;

  /** A recorded run. Its report is that of {@code assess}, or missing if nothing was assessed. */
  record Run(long id, Instant at, boolean isRetry, JsonNode levels, JsonNode report) {}

  /** An unsent alert, and when the webhook will take it. */
  record Alert(long id, ObjectNode body, Instant notBefore) {}

  public History(HistoryStore store, Product product) {
    if (!product.isNamed()) {
      throw Problem.input(
          new Place(product.file().toString(), 1),
          "a history knows a product by its name, and this one has only its file's. Add `name`.");
    }
    this.store = store;
    this.product = product;
  }

  /** The product that was last assessed from this file. */
  public static Optional<String> productIn(HistoryStore store, Path file) {
    return store
        .list(
            "SELECT product, report FROM sunstone_runs WHERE id IN (SELECT max(id) FROM"
                + " sunstone_runs WHERE report IS NOT NULL GROUP BY product) ORDER BY id DESC",
            row -> Map.entry(row.getString(1), parse(row.getString(2)).path(FILE).asText()))
        .stream()
        .filter(run -> run.getValue().equals(TextFile.realPath(file).toString()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /**
   * Removes the runs before a moment, and gives their number. The last run stays, and the last
   * assessed one. So do incidents, or `status` would pass for their time.
   */
  public long prune(Instant before) {
    String old =
        "FROM sunstone_runs WHERE product = ? AND at_millis < ? AND id NOT IN (SELECT max(id) FROM"
            + " sunstone_runs WHERE product = ? UNION SELECT coalesce(max(id), 0) FROM"
            + " sunstone_runs WHERE product = ? AND report IS NOT NULL)";
    return transaction(
        () -> {
          long count =
              store.number(
                  "SELECT count(*) " + old, product.name(), before, product.name(), product.name());
          store.update("DELETE " + old, product.name(), before, product.name(), product.name());
          return count;
        });
  }

  Product product() {
    return product;
  }

  <T> T transaction(Supplier<T> work) {
    return store.transaction(work);
  }

  long add(Instant at, boolean isRetry, JsonNode levels, Optional<Assessment> estimate) {
    long id = nextId("sunstone_runs");
    store.update(
        "INSERT INTO sunstone_runs VALUES (?, ?, ?, ?, ?, ?, ?)",
        id,
        product.name(),
        at,
        isRetry ? 1 : 0,
        estimate.map(Assessment::quality).orElse(null),
        levels.toString(),
        estimate
            .map(
                result ->
                    ((ObjectNode) parse(JsonReport.render(result)))
                        .put(FILE, product.file().toString())
                        .toString())
            .orElse(null));
    return id;
  }

  List<Run> runs(Instant from, Instant to) {
    return store.list(
        "SELECT id, at_millis, is_retry, levels, report FROM sunstone_runs WHERE product = ? AND"
            + " at_millis BETWEEN ? AND ? ORDER BY at_millis, id",
        row ->
            new Run(
                row.getLong(1),
                Instant.ofEpochMilli(row.getLong(2)),
                row.getInt(3) == 1,
                parse(row.getString(4)),
                parse(Objects.toString(row.getString(5), ""))),
        product.name(),
        from,
        to);
  }

  Optional<Instant> lastRun() {
    return Optional.of(
            store.number(
                "SELECT max(at_millis) FROM sunstone_runs WHERE product = ?", product.name()))
        .filter(millis -> millis != 0)
        .map(Instant::ofEpochMilli);
  }

  /** When each level that is in breach began to be. */
  Map<String, Instant> breaches() {
    Map<String, Instant> since = new HashMap<>();
    store
        .list(
            "SELECT level, since_millis FROM sunstone_breaches WHERE product = ?",
            row -> Map.entry(row.getString(1), Instant.ofEpochMilli(row.getLong(2))),
            product.name())
        .forEach(breach -> since.put(breach.getKey(), breach.getValue()));
    return since;
  }

  void setBreaches(Map<String, Instant> since) {
    store.update("DELETE FROM sunstone_breaches WHERE product = ?", product.name());
    since.forEach(
        (level, moment) ->
            store.update(
                "INSERT INTO sunstone_breaches VALUES (?, ?, ?)", product.name(), level, moment));
  }

  List<Incident> incidents() {
    return incidents("product = ?", product.name());
  }

  List<Incident> openIncidents() {
    return incidents("product = ? AND closed_millis IS NULL", product.name());
  }

  /**
   * The number of another product's open incident with this cause, or else a new one. A table's
   * name has its product's in it.
   */
  long numberFor(String cause, long highestUnsaved) {
    long shared =
        cause.contains("/")
            ? store.number(
                "SELECT max(id) FROM sunstone_incidents WHERE cause = ? AND closed_millis IS NULL"
                    + " AND id NOT IN (SELECT id FROM sunstone_incidents WHERE product = ?)",
                cause,
                product.name())
            : 0;
    return shared > 0 ? shared : Math.max(nextId("sunstone_incidents"), highestUnsaved + 1);
  }

  void save(Incident incident) {
    store.update(
        "DELETE FROM sunstone_incidents WHERE product = ? AND id = ?",
        product.name(),
        incident.number);
    store.update(
        "INSERT INTO sunstone_incidents VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        product.name(),
        incident.number,
        incident.cause,
        incident.isDetected ? 1 : 0,
        incident.began,
        incident.opened,
        incident.closed,
        JSON.valueToTree(incident.details).toString());
  }

  /** An alert is written with the change that it tells of, so neither is kept without the other. */
  void queueAlert(Incident incident, Instant at) {
    if (product.levels().webhook() != null) {
      ObjectNode body =
          JSON.createObjectNode()
              .put("formatVersion", 1)
              .put("id", UUID.randomUUID().toString())
              .put("event", incident.isOpen() ? "opened" : "closed")
              .put("at", at.toString())
              .put("text", AlertBody.slackText(String.join("\n", incident.lines())));
      store.update(
          "INSERT INTO sunstone_alerts VALUES (?, ?, ?)",
          nextId("sunstone_alerts"),
          product.name(),
          body.set("incident", incident.json()).toString());
    }
  }

  Optional<Alert> oldestAlert() {
    return store
        .list(
            "SELECT id, body FROM sunstone_alerts WHERE product = ? ORDER BY id LIMIT 1",
            row -> {
              ObjectNode body = (ObjectNode) parse(row.getString(2));
              Instant notBefore = Instant.ofEpochMilli(body.path(NOT_BEFORE).asLong());
              return new Alert(row.getLong(1), body.without(NOT_BEFORE), notBefore);
            },
            product.name())
        .stream()
        .findFirst();
  }

  void postpone(Alert alert, Instant until) {
    store.update(
        "UPDATE sunstone_alerts SET body = ? WHERE id = ?",
        alert.body().put(NOT_BEFORE, until.toEpochMilli()).toString(),
        alert.id());
  }

  void forget(Alert alert) {
    store.update("DELETE FROM sunstone_alerts WHERE id = ?", alert.id());
  }

  private List<Incident> incidents(String condition, Object... values) {
    return store.list(
        "SELECT product, id, cause, is_detected, began_millis, opened_millis, closed_millis,"
            + " details FROM sunstone_incidents WHERE "
            + condition
            + " ORDER BY began_millis, id",
        row -> {
          Incident incident =
              new Incident(
                  row.getString(1),
                  row.getLong(2),
                  row.getString(3),
                  row.getInt(4) == 1,
                  Instant.ofEpochMilli(row.getLong(5)),
                  Instant.ofEpochMilli(row.getLong(6)));
          incident.closed = row.getObject(7) == null ? null : Instant.ofEpochMilli(row.getLong(7));
          incident.details = JSON.convertValue(parse(row.getString(8)), Incident.Details.class);
          return incident;
        },
        values);
  }

  private long nextId(String table) {
    return store.number("SELECT max(id) FROM " + table) + 1;
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw Problem.input(
          HistoryStore.PLACE, "the history holds damaged JSON. Restore it from a backup.");
    }
  }
}
