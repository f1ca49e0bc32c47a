package dev.sunstone.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Launcher;
import dev.sunstone.support.Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The life of an incident, and its alerts. */
class MonitorTest extends Scenario {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBreachWarnsThenOpensOneIncidentWhichClosesItself(boolean inPostgres) {
    history = inPostgres ? Server.POSTGRES.create().ownerUrl() : history;
    Path product = shop("sustain: 2h, qualityAtLeast: 90%, ports: {large: {qualityAtLeast: 0.9}}");
    assertThat(states(run(product, 0)))
        .containsExactly("orders.duplicates passed", "large.quality passed", "quality passed");

    orders("2,,1");
    assertThat(states(run(product, 1))).contains("large.quality warning", "quality warning");
    assertThat(status(product)).isZero();

    Round third = run(product, 3);
    assertThat(states(third)).contains("large.quality incident", "quality incident");
    JsonNode incident = Iterables.getOnlyElement(third.json().get("incidents"));
    assertThat(incident.get("ports").toString()).isEqualTo("[\"large\",\"total\"]");
    assertThat(incident.at("/blame/0/check").asText()).isEqualTo("orders.amount.fullness");
    assertThat(
            List.of(
                status(product),
                status(product, "--port", "total"),
                status(product, "--port", "named")))
        .containsExactly(1, 1, 0);

    run(product, 4);
    orders("2,5,1");
    assertThat(run(product, 5).hasOpenIncident()).isFalse();
    assertThat(webhook.events()).containsExactly("opened 1", "closed 1");
    assertThat(
            List.of(
                status(product),
                status(product, "--from", hour(2), "--to", hour(2)),
                status(product, "--to", hour(0)),
                status(product, "--from", hour(5))))
        .containsExactly(0, 1, 0, 0);
    JsonNode trend =
        Cli.json("history", product, "--history", history, "--from", hour(0), "--port", "large")
            .tree();
    assertThat(trend.get("secondsInIncidents").asInt()).isEqualTo(4 * 3600);
    assertThat(trend.get("runs"))
        .extracting(run -> run.get("quality").asDouble())
        .containsExactly(1.0, 0.5, 0.5, 0.5, 1.0);
  }

  @Test
  void aBreachThatEndsInTimeStartsItsWaitAnew() {
    Path product = shop("sustain: 2h, qualityAtLeast: 0.9");
    for (int hour = 0; hour < 6; hour++) {
      orders(hour % 3 == 2 ? "2,5,1" : "2,,1");
      assertThat(run(product, hour).hasOpenIncident()).isFalse();
    }
  }

  @Test
  void retriesBackOffAndCloseTheIncident() {
    Path product =
        shop(
            "retry: 5m, qualityAtLeast: 0.1, custom: {rows: {sql: SELECT count(*) FROM orders,"
                + " atLeast: 3}}");
    Schedule schedule = new Schedule(Duration.ofHours(1), START);
    Schedule.Turn turn = new Schedule.Turn(START, Optional.empty());
    List<String> turns = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      if (i == 4) {
        orders("2,5,1", "3,5,1");
      }
      Round round = run(product, turn.due(), turn.retried());
      turns.add(
          Duration.between(START, turn.due()).toMinutes()
              + (round.json().get("quality").isNull() ? " retry" : ""));
      turn = schedule.after(turn.due(), round.failing(), Duration.ofMinutes(5));
    }
    assertThat(turns).containsExactly("0", "5 retry", "15 retry", "35 retry", "60", "120");
    assertThat(webhook.events()).containsExactly("opened 1", "closed 1");

    orders("2,5,1");
    run(product, 3);
    orders("2,5,1", "3,5,1");
    assertThat(
            run(product, hour(3).plusSeconds(300), Optional.of(Set.of("rows"))).hasOpenIncident())
        .isFalse();
  }

  @Test
  void anAlertArrivesOnceAfterTheWebhookWasDown() {
    Path product = shop("qualityAtLeast: 0.9");
    webhook.close();
    orders("2,,1");
    Cli down = Cli.run("monitor", product, "--history", history);
    assertThat(down.code()).isOne();
    assertThat(down.err()).contains("not delivered").doesNotContain("secret-path");
    orders("2,5,1");
    Cli.run("monitor", product, "--history", history);

    webhook.restart();
    for (int i = 0; i < 2; i++) {
      assertThat(Cli.run("monitor", product, "--history", history).code()).isZero();
    }
    assertThat(webhook.events()).containsExactly("opened 1", "closed 1");
  }

  @Test
  void aSourceThatIsDownIsAnIncidentAndClosesNoOther() throws IOException {
    Path product = shop("qualityAtLeast: 0.9");
    orders("2,,1");
    run(product, 0);
    Files.move(path.resolve("data"), path.resolve("away"));
    assertThat(Cli.run("monitor", product, "--history", history).code()).isEqualTo(2);
    Files.move(path.resolve("away"), path.resolve("data"));
    assertThat(Cli.run("monitor", product, "--history", history).code()).isOne();
    assertThat(webhook.events()).containsExactly("opened 1", "opened 2", "closed 2");
  }

  @Test
  void aLoopAlertsWhenItsProductFileBreaks() throws Exception {
    Process loop =
        Launcher.of(
                List.of("-XX:TieredStopAtLevel=1"),
                "monitor",
                shop("qualityAtLeast: 0.9"),
                "--history",
                history,
                "--every",
                "0.1s")
            .start();
    try (BufferedReader output = loop.inputReader()) {
      assertThat(output.readLine()).startsWith("Run 1");
      folder.product("outputs: [");

      assertThat(
              output
                  .lines()
                  .limit(200)
                  .anyMatch(line -> line.startsWith("Incident 1 of shop, open: run")))
          .isTrue();
      assertThat(webhook.events()).containsExactly("opened 1");
    } finally {
      loop.destroyForcibly().waitFor();
    }
  }

  @Test
  void aReportJoinsWhatOverlapsItAndElseStaysOpenUntilClosed() {
    Path product = shop("qualityAtLeast: 0.9");
    orders("2,,1");
    run(product, 2);
    orders("2,5,1");
    run(product, 4);

    assertThat(incident(product, "--note", "too low", "--from", hour(1), "--to", hour(3)).out())
        .contains("Incident 1 of shop, closed", hour(1) + " to " + hour(4), "too low");
    assertThat(incident(product, "--note", "odd names", "--port", "named").out())
        .startsWith("Incident 2 of shop, open");
    assertThat(Cli.run("monitor", product, "--history", history).code()).isOne();
    assertThat(incident(product, 2, "--close", "--note", "a font").out())
        .contains("closed", "odd names", "a font");

    assertThat(status(product)).isZero();
    assertThat(webhook.events()).containsExactly("opened 1", "closed 1", "opened 2", "closed 2");
    assertThat(
            Cli.json("history", product, "--history", history, "--from", hour(0))
                .tree()
                .get("detectedShare")
                .asDouble())
        .isEqualTo(0.5);
    assertThat(
            Cli.run("history", product, "--history", history, "--from", hour(0), "--format", "html")
                .out())
        .contains("<polyline", "#2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoMonitorsShareOneHistory(boolean inPostgres) throws Exception {
    history = inPostgres ? Server.POSTGRES.create().ownerUrl() : history;
    Path product = shop("qualityAtLeast: 0.9");
    orders("2,,1");
    ExecutorService monitors = Executors.newFixedThreadPool(2);
    for (Future<Round> round :
        monitors.invokeAll(Collections.<Callable<Round>>nCopies(6, () -> run(product, 0)))) {
      assertThat(round.get().hasOpenIncident()).isTrue();
    }
    monitors.shutdown();
    assertThat(webhook.events()).containsExactly("opened 1");
    assertThat(
            Cli.json("history", product, "--history", history, "--from", hour(0))
                .tree()
                .get("runs"))
        .hasSize(6);
  }

  @Test
  void aGateOnAHistoryThatKnowsNothingDoesNotPass() {
    Path product = shop("");
    assertThat(status(product)).isEqualTo(2);
    run(product, 0);
    assertThat(status(folder.write("other.yaml", "source: data"))).isEqualTo(2);
  }
}
