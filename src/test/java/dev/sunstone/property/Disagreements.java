package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Finds the ports on which {@code worlds} and {@code rerun} differ. */
final class Disagreements {

  private Disagreements() {}

  /**
   * Describes each such port. The engine itself refuses some generated SQL, but must run {@code
   * leastRun} ports. From 8 worlds on, most must have an interval to compare too.
   */
  static List<String> in(RandomProduct product, Path file, long seed, int count, int leastRun) {
    Map<String, JsonNode> worlds =
        Cli.json("assess", file, "--method", "worlds", "--worlds", count, "--seed", seed).ports();
    Cli rerun = Cli.json("assess", file, "--method", "rerun", "--worlds", count, "--seed", seed);
    Map<String, JsonNode> run = Maps.filterValues(rerun.ports(), port -> !port.has("error"));
    assertThat(run.size()).as(rerun.err()).isGreaterThanOrEqualTo(leastRun);
    assertThat(run.values().stream().filter(port -> port.get("interval").isArray()))
        .hasSizeGreaterThanOrEqualTo(count < 8 ? 0 : leastRun / 2);
    List<String> faults = new ArrayList<>();
    run.forEach(
        (name, expected) -> {
          if (!summary(worlds.get(name)).equals(summary(expected))) {
            faults.add(
                "%nseed %d port %s: %s, not %s: %s"
                    .formatted(
                        seed,
                        name,
                        summary(worlds.get(name)),
                        summary(expected),
                        product.ports().get(Integer.parseInt(name)).sql()));
          }
        });
    return faults;
  }

  private static String summary(JsonNode port) {
    return port.has("error")
        ? port.get("error").asText()
        : Arrays.toString(Cli.counts(port))
            + port.get("columns").findValuesAsText("wrong")
            + port.get("interval");
  }
}
