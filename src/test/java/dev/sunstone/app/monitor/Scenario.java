package dev.sunstone.app.monitor;

import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.ProductReader;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Receiver;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A monitored shop, on a clock that the test sets. Times are hours after the first of March. */
abstract class Scenario {
  static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final String SHOP =
      """
      name: shop
      inputs:
        orders:
          key: [id]
          checks: [{type: fullness, column: amount}, {type: reference, column: customer, to: customers.id}]
      outputs:
        large: {sql: SELECT id FROM orders WHERE amount > 1}
        total: {sql: SELECT sum(amount) AS n FROM orders}
        named: {sql: "SELECT o.id, c.id AS customer FROM orders o JOIN customers c ON c.id = o.customer"}
      """;

  @TempDir Path path;
  final Receiver webhook = new Receiver();
  Folder folder;
  String history;

  @BeforeEach
  void start() {
    folder = new Folder(path);
    history = path.resolve("history.db").toString();
    orders("2,5,1");
    customers(0, "1");
  }

  @AfterEach
  void stop() {
    webhook.close();
  }

  Path shop(String levels) {
    return folder.product(SHOP + "monitor: {webhook: '%s', %s}".formatted(webhook.url(), levels));
  }

  void orders(String... more) {
    folder.table(
        "orders", Sql.concat(List.of("id,amount,customer", "1,5,1"), more).toArray(String[]::new));
  }

  void customers(int loaded, String id) {
    folder.table("customers", "id,loaded", id + "," + hour(loaded));
  }

  static Instant hour(int hour) {
    return START.plus(Duration.ofHours(hour));
  }

  Round run(Path product, int hour) {
    return run(product, hour(hour), Optional.empty());
  }

  Round run(Path product, Instant now, Optional<Set<String>> retried) {
    try (HistoryStore store = new HistoryStore(history, true)) {
      return Round.run(
          new History(store, ProductReader.read(product)),
          Settings.DEFAULT.withWorlds(2, Place.option("test")),
          now,
          retried,
          Duration.ZERO,
          new Activity(),
          new Warnings());
    }
  }

  int status(Path product, Object... options) {
    return Cli.run("status", product, "--history", history, options).code();
  }

  Cli incident(Path product, Object... options) {
    return Cli.run("incident", product, "--history", history, options);
  }

  static List<String> states(Round round) {
    return Streams.stream(round.json().get("levels"))
        .map(level -> level.get("name").asText() + " " + level.get("state").asText())
        .toList();
  }
}
