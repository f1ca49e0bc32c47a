package dev.sunstone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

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

  /** DuckDB's own syntax in three ports, and the same in PostgreSQL's. */
  private static final Map<String, String> FOR_POSTGRES =
      Map.of(
          "AS DOUBLE)", "AS float8)",
          "arg_min(id, pay * 100 + id) AS cheapest FROM staff GROUP BY ALL",
              "(array_agg(id ORDER BY pay * 100 + id))[1] AS cheapest FROM staff GROUP BY boss",
          "FROM orders QUALIFY RANK() OVER (PARTITION BY status ORDER BY amount NULLS LAST) = 1",
              "FROM (SELECT *, RANK() OVER (PARTITION BY status ORDER BY amount) AS n FROM orders)"
                  + " o WHERE n = 1");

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
    Path product = ServerCopy.of(Server.POSTGRES, product(name), folder);
    String yaml = Files.readString(product);
    for (Map.Entry<String, String> respelling : FOR_POSTGRES.entrySet()) {
      yaml = yaml.replace(respelling.getKey(), respelling.getValue());
    }
    Files.writeString(product, yaml);
    Map<String, JsonNode> expected = expected(name);
    // There 7 / 2 is 3, so of the values 7, 3, 8 and 3 only one passes `value / 2 > 3`.
    expected.computeIfPresent(
        "division_as_the_source_does_it",
        (port, counts) ->
            ((ObjectNode) counts).put("rows", 1).put("similar", 1).put("missed", 0.25));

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
            if (method.equals("auto") && !name.equals("recursion")) {
              assertThat(ports.get(port).get("method").asText())
                  .as("%s: %s", port, ports.get(port).get("reason"))
                  .matches(counts.get("closedForm").asBoolean() ? "split" : "split|worlds");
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
