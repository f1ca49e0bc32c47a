package dev.sunstone.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.eval.worlds.ObservedWorld;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** All 22 TPC-H queries, with flagged cells in filtered, joined, grouped and summed columns. */
class TpchTest {
  private static final int WORLDS = 3;

  @TempDir static Path folder;
  private static Tpch tpch;
  private static Map<String, JsonNode> worlds;
  private static Map<String, List<List<Object>>> worldZero;
  private static Map<String, JsonNode> rerun;

  @BeforeAll
  static void assessByBothMethods() throws Exception {
    tpch = new Tpch(folder.resolve("tpch.duckdb"), Fault.MANY, 10).generate(0.01);
    Map<String, String> ports = new LinkedHashMap<>();
    numbers().forEach(number -> ports.put("q" + number, Tpch.query(number)));
    Path product =
        new Folder(folder)
            .write(
                "product.yaml",
                tpch.product(
                    tpch.url(),
                    TpchTable.getTables().stream().map(TpchTable::getTableName).toList(),
                    ports));
    worlds = Cli.json("assess", product, "--method", "worlds", "--worlds", WORLDS).ports();
    worldZero = ObservedWorld.of(product);
    rerun = Cli.json("assess", product, "--method", "rerun", "--worlds", WORLDS).ports();
  }

  static IntStream numbers() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void worldsEqualsRerun(int number) {
    assertSame(worlds.get("q" + number), rerun.get("q" + number));
  }

  static void assertSame(JsonNode port, JsonNode expected) {
    assertThat(port.path("reason").asText()).as(port.toString()).isEqualTo("it was asked for");
    assertThat(Cli.counts(port)).containsExactly(Cli.counts(expected));
    assertThat(port.get("columns").findValues("wrong"))
        .isEqualTo(expected.get("columns").findValues("wrong"));
  }

  @ParameterizedTest
  @MethodSource("numbers")
  void worldZeroIsTheDatabasesOwnResult(int number) throws SQLException {
    assertThat(worldZero.get("q" + number))
        .containsExactlyInAnyOrderElementsOf(ObservedWorld.own(tpch.url(), Tpch.query(number)));
  }

  /** At this size, the statement trips DuckDB's operator cache. */
  @Test
  void blameEqualsRerun() throws Exception {
    Tpch larger = new Tpch(folder.resolve("larger.duckdb"), Fault.MANY, 10).generate(0.1);
    Path product =
        new Folder(folder)
            .write(
                "larger.yaml",
                larger.product(larger.url(), Tpch.tables(3), Map.of("q3", Tpch.query(3))));

    JsonNode checks = Cli.json("blame", product, "--worlds", 12).tree().get("checks");

    assertThat(checks.at("/0/gain").asDouble()).isPositive();
    assertThat(checks)
        .isEqualTo(
            Cli.json("blame", product, "--worlds", 12, "--method", "rerun").tree().get("checks"));
  }
}
