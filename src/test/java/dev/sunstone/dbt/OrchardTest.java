package dev.sunstone.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.sunstone.support.Cli;
import dev.sunstone.support.DbtProjects;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A project that dbt itself compiled and built. */
class OrchardTest {
  private static final Path PRODUCT = Path.of("models/orchard/product.yaml");

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(strings = {"auto", "worlds", "rerun"})
  void itsModelsAndExposuresHaveTheirQualities(String method) {
    Cli run = Cli.json("assess", PRODUCT, "--method", method, "--worlds", 8);

    assertThat(Maps.transformValues(run.ports(), port -> port.get("quality").asDouble()))
        .containsAllEntriesOf(
            Map.of(
                "order_amounts",
                0.9,
                "order_units",
                0.99,
                "revenue",
                0.0,
                "us_users",
                1.0,
                "order_states",
                1.0));
    assertThat(Cli.counts(run.ports().get("order_history"))).containsExactly(90, 10, 0, 0);
    assertThat(Maps.filterValues(run.flagged(), count -> count > 0))
        .isEqualTo(
            Map.of(
                "not_null_stg_orders_amount", 10L, "source_unique_raw_items__order_id_line_", 1L));
    assertThat(run.tree().get("exposures"))
        .isEqualTo(
            DbtProjects.yaml(
                "[{name: finance_dashboard, owner: Finance, ports: [revenue], quality: 0.0}, {name:"
                    + " user_directory, owner: Support, ports: [us_users], quality: 1.0}]"));
    assertThat(run.tree().get("tests"))
        .isEqualTo(DbtProjects.yaml("{declared: 9, carried: 9, atSource: 8, leftOut: []}"));
    assertThat(run.tree().get("quality").asDouble())
        .isCloseTo((0 + 0.9 + 0.99 + 1 + 1) / 5, within(1e-9));
    assertThat(run.ports().get("stg_orders").get("weight").asDouble()).isZero();
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void anExposureIsAGateOfItsOwn() {
    assertThat(
            Cli.run("assess", PRODUCT, "--exposure", "user_directory", "--fail-under", 0.99).code())
        .isZero();
    Cli finance =
        Cli.run("assess", PRODUCT, "--exposure", "finance_dashboard", "--fail-under", 0.99);
    assertThat(finance.code()).isOne();
    assertThat(finance.out())
        .contains("finance_dashboard (Finance) is hurt")
        .doesNotContain("user_directory");
    assertThat(Cli.run("assess", PRODUCT, "--exposure", "finanse_dashboard").err())
        .contains("Did you mean `finance_dashboard`?");
  }

  @Test
  void aModelWithNoWeightHasAQualityWhenItIsChosen() {
    assertThat(Cli.json("assess", PRODUCT, "--port", "stg_orders").tree().get("quality").asDouble())
        .isEqualTo(0.9);
    assertThat(
            Cli.json("assess", PRODUCT, "--sql", "SELECT id, amount FROM order_amounts")
                .port()
                .get("quality")
                .asDouble())
        .isEqualTo(0.9);
  }

  @Test
  void aWarehouseOfAnotherNameServes() throws IOException {
    Path copy = Files.copy(PRODUCT.resolveSibling("orchard.duckdb"), path.resolve("other.duckdb"));
    Folder.execute(
        "jdbc:duckdb:" + copy,
        "UPDATE raw.orders SET cents = '1' WHERE id = 10",
        "DROP SCHEMA analytics CASCADE");

    assertThat(
            Cli.json("assess", PRODUCT, "--source", "jdbc:duckdb:" + copy)
                .ports()
                .get("order_amounts")
                .get("quality")
                .asDouble())
        .isEqualTo(0.91);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void initGivesTheSameCounts(boolean isLive) {
    Path file = path.resolve("product.yaml");
    Cli init =
        Cli.run(
            "init",
            "--from",
            PRODUCT.resolveSibling("target/manifest.json"),
            "--source",
            "jdbc:duckdb:models/orchard/orchard.duckdb",
            "--output",
            file,
            isLive ? new String[] {"--live"} : new String[0]);

    assertThat(init.out())
        .as(init.err())
        .contains(isLive ? "on each run" : "add `dbt: ")
        .doesNotContain("Left out");
    Map<String, JsonNode> live = Cli.json("assess", PRODUCT).ports();
    assertThat(Cli.json("assess", file).ports())
        .hasSameSizeAs(live)
        .allSatisfy(
            (name, port) ->
                assertThat(Cli.counts(port)).containsExactly(Cli.counts(live.get(name))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"explain", "blame", "contract", "provenance", "whatif"})
  void otherCommandsTakeIt(String command) {
    Cli run = Cli.run(command, PRODUCT);

    assertThat(run.code()).as(run.err()).isZero();
    assertThat(run.out()).contains("revenue");
  }
}
