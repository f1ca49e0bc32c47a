package dev.sunstone.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gate when the monitor itself is in trouble, and a pruned history. */
class StatusTest extends Scenario {
  @Test
  void aMonitorThatHasStoppedFailsPastTheLimit() {
    Path product = shop("qualityAtLeast: 0.9");
    run(product, Instant.now().minus(Duration.ofMinutes(200)), Optional.empty());

    Cli late = Cli.json("status", product, "--history", history, "--max-age", "2h");

    assertThat(late.code()).isOne();
    assertThat(late.tree().get("stale").asBoolean()).isTrue();
    assertThat(late.tree().get("ageSeconds").asLong() / 3600).isEqualTo(3);
    assertThat(status(product, "--max-age", "4h")).isZero();
    assertThat(status(product)).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "outputs:|outptus:|1",
        "key: [id]|key: [id|1",
        "name: shop|name: [|1",
        "monitor: {|monitor: [|0"
      })
  void aBrokenProductFileIsAnIncident(String right, String wrong, int alerts) throws IOException {
    Path product = shop("qualityAtLeast: 0.9");
    run(product, 0);
    Files.writeString(product, Files.readString(product).replace(right, wrong));

    assertThat(Cli.run("monitor", product, "--history", history).code()).isEqualTo(2);
    assertThat(webhook.events()).hasSize(alerts);
    assertThat(status(shop("qualityAtLeast: 0.9"), "--port", "total")).isOne();
    assertThat(Cli.run("monitor", product, "--history", history, "--worlds", 2).code()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pruningKeepsTheLastRunAndEveryIncident(boolean inPostgres) {
    history = inPostgres ? Server.POSTGRES.create().ownerUrl() : history;
    Path product = shop("qualityAtLeast: 0.9");
    orders("2,,1");
    run(product, 1);
    orders("2,5,1");
    run(product, 2);
    run(product, 3);

    assertThat(Cli.run("prune", product, "--history", history, "--older-than", "9999d").out())
        .startsWith("Removed 0 runs");
    assertThat(Cli.run("prune", product, "--history", history, "--older-than", "90").code())
        .isEqualTo(2);
    assertThat(Cli.run("prune", product, "--history", history, "--older-than", "1d").out())
        .startsWith("Removed 2 runs");
    assertThat(status(product, "--from", hour(0), "--to", hour(3))).isOne();
    assertThat(run(product, 4).json().get("run").asInt()).isEqualTo(4);
  }
}
