package dev.sunstone.app.monitor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Product;
import dev.sunstone.product.TextFile;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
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
  static final ObjectMapper JSON = new ObjectMapper();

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
      throw Problem.inFile(
          product.file(),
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
    String delete =
        "DELETE FROM sunstone_runs WHERE product = ? AND at_millis < ? AND id NOT IN (SELECT"
            + " max(id) FROM sunstone_runs WHERE product = ? UNION SELECT coalesce(max(id), 0) FROM"
            + " sunstone_runs WHERE product = ? AND report IS NOT NULL)";
    String name = product.name();
    return transaction(() -> store.update(delete, name, before, name, name));
  }

  public Product product() {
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
        estimate.map(this::report).orElse(null));
    return id;
  }

  private String report(Assessment estimate) {
    ObjectNode report = (ObjectNode) parse(JsonReport.render(estimate));
    return report.put(FILE, product.file().toString()).toString();
  }

  List<Run> runs(Instant from, Instant to) {
    return store.list(
        "SELECT id, at_millis, is_retry, levels, report FROM sunstone_runs WHERE product = ? AND"
            + " at_millis BETWEEN ? AND ? ORDER BY at_millis, id",
        row ->
            new Run(
                row.getLong(1),
                instant(row, 2),
                row.getInt(3) == 1,
                parse(row.getString(4)),
                parse(Objects.toString(row.getString(5), ""))),
        product.name(),
        from,
        to);
  }

  Optional<Instant> lastRun() {
    long millis =
        store.number("SELECT max(at_millis) FROM sunstone_runs WHERE product = ?", product.name());
    return millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }

  /** When each level that is in breach began to be. */
  Map<String, Instant> breaches() {
    Map<String, Instant> since = new HashMap<>();
    String query = "SELECT level, since_millis FROM sunstone_breaches WHERE product = ?";
    store
        .list(query, row -> Map.entry(row.getString(1), instant(row, 2)), product.name())
        .forEach(breach -> since.put(breach.getKey(), breach.getValue()));
    return since;
  }

  void setBreaches(Map<String, Instant> since) {
    store.update("DELETE FROM sunstone_breaches WHERE product = ?", product.name());
    String insert = "INSERT INTO sunstone_breaches VALUES (?, ?, ?)";
    since.forEach((level, moment) -> store.update(insert, product.name(), level, moment));
  }

  List<Incident> incidents() {
    return incidents("");
  }

  List<Incident> openIncidents() {
    return incidents(" AND closed_millis IS NULL");
  }

  /**
   * The number of another product's open incident with this cause, or else a new one. Only a cause
   * of the form {@code product/table} can be shared.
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
    String query = "SELECT id, body FROM sunstone_alerts WHERE product = ? ORDER BY id LIMIT 1";
    return store.list(query, History::alert, product.name()).stream().findFirst();
  }

  private static Alert alert(ResultSet row) throws SQLException {
    ObjectNode body = (ObjectNode) parse(row.getString(2));
    Instant notBefore = Instant.ofEpochMilli(body.path(NOT_BEFORE).asLong());
    return new Alert(row.getLong(1), body.without(NOT_BEFORE), notBefore);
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

  private List<Incident> incidents(String condition) {
    return store.list(
        "SELECT id, cause, is_detected, began_millis, opened_millis, closed_millis, details FROM"
            + " sunstone_incidents WHERE product = ?"
            + condition
            + " ORDER BY began_millis, id",
        this::incident,
        product.name());
  }

  private Incident incident(ResultSet row) throws SQLException {
    Incident incident =
        new Incident(
            product.name(), row.getLong(1), row.getString(2), row.getInt(3) == 1, instant(row, 5));
    incident.began = instant(row, 4);
    incident.closed = row.getObject(6) == null ? null : instant(row, 6);
    incident.details = JSON.convertValue(parse(row.getString(7)), Incident.Details.class);
    return incident;
  }

  private static Instant instant(ResultSet row, int column) throws SQLException {
    return Instant.ofEpochMilli(row.getLong(column));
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
