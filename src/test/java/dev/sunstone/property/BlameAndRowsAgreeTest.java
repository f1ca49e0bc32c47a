package dev.sunstone.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The extra worlds of `blame` and `rows`, on random nested queries. */
class BlameAndRowsAgreeTest {
  private static final int PORTS = 6;
  private static final Object[] WORLDS = {"--worlds", 2};

  @TempDir Path folder;

  static LongStream seeds() {
    return RandomProduct.seeds(24, PORTS);
  }

  @Test
  void gainsAreThoseOfRerunning() throws Exception {
    int compared = 0;
    for (long seed : seeds().toArray()) {
      Path product = product(seed);

      JsonNode worlds = Cli.json("blame", product, "--method", "worlds", WORLDS).tree();
      Cli rerun = Cli.json("blame", product, "--method", "rerun", WORLDS);

      assertThat(rerun.ports().values()).filteredOn(port -> port.has("error")).hasSizeLessThan(2);
      assertThat(gains(worlds, rerun)).as("seed " + seed).isEqualTo(gains(rerun.tree(), rerun));
      compared += gains(worlds, rerun).size();
    }
    assertThat(compared).isGreaterThanOrEqualTo((int) seeds().count());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRowsAddUpToTheCounts(long seed) throws Exception {
    Path product = product(seed);

    Map<String, JsonNode> run =
        Maps.filterValues(
            Cli.json("assess", product, "--method", "worlds", WORLDS).ports(),
            port -> !port.has("error"));

    assertThat(run).hasSizeGreaterThanOrEqualTo(PORTS - 1);
    run.forEach((name, port) -> expectRowsToAddUp(product, port, "worlds"));
  }

  @Test
  void underSplitTheyAddUpToTheExactCounts() throws Exception {
    int damaged = 0;
    for (long seed : seeds().toArray()) {
      Dice dice = new Dice(seed);
      Path product =
          new RandomProduct(
                  RandomProduct.tables(dice, 9, 5, 4, 2),
                  Stream.generate(new PaperQueries(dice)::next).limit(8 * PORTS).toList())
              .write(folder.resolve("seed" + seed));
      for (JsonNode port : Cli.json("assess", product, WORLDS).ports().values()) {
        if (port.get("method").asText().equals("split") && port.get("quality").asDouble(1) < 1) {
          expectRowsToAddUp(product, port, "auto");
          damaged++;
        }
      }
    }
    assertThat(damaged).isGreaterThanOrEqualTo(2 * (int) seeds().count());
  }

  private static void expectRowsToAddUp(Path product, JsonNode port, String method) {
    double[] sums = new double[4];
    for (JsonNode row :
        Cli.json(
                "rows",
                product,
                "--port",
                port.get("name").asText(),
                "--all",
                "--expected",
                "--method",
                method,
                WORLDS)
            .tree()) {
      String type = row.get("_type").asText();
      sums[
              type.equals("found")
                  ? row.get("_track").asText().isEmpty() ? 0 : 1
                  : Cli.COUNTS.indexOf(type)] +=
          row.get("_coef").asDouble();
    }
    assertThat(sums)
        .as("port %s of %s", port.get("name"), product)
        .containsExactly(Cli.counts(port), within(1e-9));
  }

  private Path product(long seed) throws Exception {
    Dice dice = new Dice(seed);
    List<RandomTable> tables =
        RandomProduct.tables(dice, 9, 2 + dice.below(5), 1 + dice.below(4), dice.below(3));
    return new RandomProduct(
            tables, Stream.generate(new NestedQueries(dice, false)::next).limit(PORTS).toList())
        .write(folder.resolve("seed" + seed));
  }

  /** Each gain that is not zero, on the ports that the engine accepts. */
  private static Map<String, Double> gains(JsonNode report, Cli rerun) {
    Map<String, Double> gains = new TreeMap<>();
    for (JsonNode check : report.get("checks")) {
      check
          .get("ports")
          .forEachEntry(
              (port, gain) -> {
                if (gain.asDouble() != 0 && !rerun.ports().get(port).has("error")) {
                  gains.put(check.get("name").asText() + " on " + port, gain.asDouble());
                }
              });
    }
    return gains;
  }
}
