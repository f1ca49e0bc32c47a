package dev.sunstone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every method to counts that were found by listing all possible worlds. */
class ConformanceTest {
  private static final Path CASES = Path.of("src/test/resources/conformance");

  private static final String QUALIFY =
      "FROM orders QUALIFY RANK() OVER (PARTITION BY status ORDER BY amount NULLS LAST) = 1";
  private static final String WITHOUT_QUALIFY =
      "FROM (SELECT *, RANK() OVER (PARTITION BY status ORDER BY amount) AS n FROM orders) o WHERE"
          + " n = 1";

  /** DuckDB's own syntax in three ports, and the same in PostgreSQL's. */
  private static final Map<String, String> FOR_POSTGRES =
      Map.of(
          "AS DOUBLE)",
          "AS float8)",
          "arg_min(id, pay * 100 + id) AS cheapest FROM staff GROUP BY ALL",
          "(array_agg(id ORDER BY pay * 100 + id))[1] AS cheapest FROM staff GROUP BY boss",
          QUALIFY,
          WITHOUT_QUALIFY);

  /**
   * The same for Trino, which also wants quotes around a name that is not Latin, and has no order
   * statistic but an approximate one.
   */
  private static final Map<String, String> FOR_TRINO =
      Map.of(
          "arg_min(id, pay * 100 + id) AS cheapest FROM staff GROUP BY ALL",
          "min_by(id, pay * 100 + id) AS cheapest FROM staff GROUP BY boss",
          QUALIFY,
          WITHOUT_QUALIFY,
          "LIMIT 2 OFFSET 1",
          "OFFSET 1 LIMIT 2",
          "WHERE город",
          "WHERE \"город\"",
          "PERCENTILE_DISC(0.75) WITHIN GROUP (ORDER BY amount)",
          "array_sort(array_agg(amount))[CAST(ceil(0.75 * count(amount)) AS INTEGER)]");

  private static final Set<String> REFUSED_BY_SPARK =
      Set.of("qualify", "non_latin", "any", "all", "reports_of_two", "engine_own_syntax");

  static Stream<String> cases() throws IOException {
    try (Stream<Path> folders = Files.list(CASES)) {
      return folders.map(folder -> folder.getFileName().toString()).sorted().toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void splitIsExactOnTheClosedForms(String name) throws IOException {
    Map<String, JsonNode> ports = Cli.json("assess", product(name), "--method", "split").ports();
    expected(name)
        .forEach(
            (port, expected) -> {
              if (expected.get("closedForm").asBoolean()) {
                check(port, ports.get(port), expected, 1);
              } else if (!ports.get(port).has("error")
                  && !ports.get(port).get("reason").asText().contains("may be off")) {
                // It may cover more than the closed forms, but it must not be wrong without saying
                // so.
                check(port, ports.get(port), expected, 1);
              }
            });
  }

  @ParameterizedTest
  @MethodSource("cases")
  void autoSplitsTheClosedFormsAndSamplesTheRest(String name) throws IOException {
    int worlds = name.equals("recursion") ? 62 : 620;
    Map<String, JsonNode> ports = Cli.json("assess", product(name), "--worlds", worlds).ports();
    expected(name)
        .forEach(
            (port, expected) -> {
              check(port, ports.get(port), expected, worlds);
              String method = ports.get(port).get("method").asText();
              if (expected.get("closedForm").asBoolean()) {
                assertThat(method)
                    .as("%s: %s", port, ports.get(port).get("reason"))
                    .isEqualTo("split");
              } else if (!name.equals("recursion")) {
                assertThat(method)
                    .as("%s: %s", port, ports.get(port).get("reason"))
                    .isNotEqualTo("rerun");
              }
            });
  }

  @ParameterizedTest
  @MethodSource("cases")
  void worldsMatchesTheExpectedCountsAndRerunMatchesWorlds(String name) throws IOException {
    Map<String, JsonNode> rerun =
        Cli.json("assess", product(name), "--method", "rerun", "--worlds", 5).ports();
    if (name.equals("recursion")) {
      expected(name).forEach((port, expected) -> check(port, rerun.get(port), expected, 5));
      return;
    }
    Map<String, JsonNode> many =
        Cli.json("assess", product(name), "--method", "worlds", "--worlds", 248).ports();
    Map<String, JsonNode> few =
        Cli.json("assess", product(name), "--method", "worlds", "--worlds", 5).ports();
    expected(name)
        .forEach(
            (port, expected) -> {
              check(port, many.get(port), expected, 248);
              assertThat(Cli.counts(rerun.get(port)))
                  .as(port)
                  .containsExactly(Cli.counts(few.get(port)));
            });
  }

  @ParameterizedTest
  @MethodSource("cases")
  void inPostgres(String name, @TempDir Path folder) throws Exception {
    Path product = respelled(ServerCopy.of(Server.POSTGRES, product(name), folder), FOR_POSTGRES);
    Map<String, JsonNode> expected = withWholeDivision(name);
    // There NULL comes first under DESC. Order 11 truly is in the top two only as a 90: two values
    // in seven.
    expected.computeIfPresent(
        "default_null_order",
        (port, counts) ->
            ((ObjectNode) counts)
                .put("similar", 1 + 2.0 / 7)
                .put("missed", 5.0 / 7)
                .put("extra", 5.0 / 7));
    for (String method : name.equals("recursion") ? List.of("auto") : List.of("auto", "worlds")) {
      Map<String, JsonNode> ports =
          Cli.json("assess", product, "--method", method, "--worlds", 124).ports();
      expected.forEach(
          (port, counts) -> {
            check(port, ports.get(port), counts, 124);
            if (method.equals("auto")) {
              checkMethod(
                  name,
                  ports.get(port),
                  counts.get("closedForm").asBoolean() ? "split" : "split|worlds");
            }
          });
    }
  }

  /** Spark takes long, so only {@code -DallOnSpark} runs more than two cases there. */
  static Stream<String> sparkCases() throws IOException {
    return Boolean.getBoolean("allOnSpark") ? cases() : Stream.of("true-values", "absent-rows");
  }

  @ParameterizedTest
  @MethodSource("sparkCases")
  void inSpark(String name, @TempDir Path folder) throws Exception {
    Map<String, JsonNode> ports =
        Cli.json("assess", ServerCopy.of(Server.SPARK, product(name), folder)).ports();
    expected(name)
        .forEach(
            (port, counts) -> {
              if (!REFUSED_BY_SPARK.contains(port)) {
                check(port, ports.get(port), counts, Masks.MOST);
              }
            });
  }

  /** So does Trino, and {@code -DallOnTrino}. */
  static Stream<String> trinoCases() throws IOException {
    return Boolean.getBoolean("allOnTrino") ? cases() : Stream.of("awkward");
  }

  @ParameterizedTest
  @MethodSource("trinoCases")
  void inTrino(String name, @TempDir Path folder) throws Exception {
    Path product = respelled(ServerCopy.of(Server.TRINO, product(name), folder), FOR_TRINO);
    int worlds = name.equals("recursion") ? 8 : Masks.MOST;
    Map<String, JsonNode> ports = Cli.json("assess", product, "--worlds", worlds).ports();
    assertAll(
        withWholeDivision(name).entrySet().stream()
            .map(
                port ->
                    () -> {
                      check(port.getKey(), ports.get(port.getKey()), port.getValue(), worlds);
                      // Only a port that needs no row outside the cluster can be split there.
                      checkMethod(name, ports.get(port.getKey()), "split|worlds");
                    }));
  }

  private static Path respelled(Path product, Map<String, String> respellings) throws IOException {
    String yaml = Files.readString(product);
    for (Map.Entry<String, String> respelling : respellings.entrySet()) {
      yaml = yaml.replace(respelling.getKey(), respelling.getValue());
    }
    return Files.writeString(product, yaml);
  }

  /** Where 7 / 2 is 3, of the values 7, 3, 8 and 3 only one passes `value / 2 > 3`. */
  private static Map<String, JsonNode> withWholeDivision(String name) throws IOException {
    Map<String, JsonNode> expected = expected(name);
    expected.computeIfPresent(
        "division_as_the_source_does_it",
        (port, counts) ->
            ((ObjectNode) counts).put("rows", 1).put("similar", 1).put("missed", 0.25));
    return expected;
  }

  /** A port that fell back to {@code rerun} has the right counts, and would hide a fault. */
  private static void checkMethod(String name, JsonNode port, String methods) {
    if (!name.equals("recursion")) {
      assertThat(port.get("method").asText())
          .as("%s: %s", port.get("name"), port.get("reason"))
          .matches(methods);
    }
  }

  /**
   * A sampling method must lie within 4.5 standard errors, and so be exact where all worlds agree.
   */
  private static void check(String name, JsonNode port, JsonNode expected, int worlds) {
    double[] counts = Cli.counts(port);
    assertThat(port.get("rows").asLong()).as(name).isEqualTo(expected.get("rows").asLong());
    for (int i = 0; i < counts.length; i++) {
      double spread =
          port.get("method").asText().equals("split") ? 0 : expected.get("sd").get(i).asDouble();
      assertThat(counts[i])
          .as("%s %s", name, Cli.COUNTS.get(i))
          .isCloseTo(Cli.counts(expected)[i], within(1e-6 + 4.5 * spread / Math.sqrt(worlds)));
    }
  }

  private static Path product(String name) {
    return CASES.resolve(name).resolve("product.yaml");
  }

  private static Map<String, JsonNode> expected(String name) throws IOException {
    Map<String, JsonNode> ports = new LinkedHashMap<>();
    new ObjectMapper()
        .readTree(CASES.resolve(name).resolve("expected.json").toFile())
        .forEachEntry(ports::put);
    return ports;
  }
}
