package dev.sunstone.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator that takes its rows as they come sees the ORDER BY below it, and so its flags. */
class OrderedSubQueryTest {
  private static final String ORDERED = "SELECT id FROM c ORDER BY amount DESC, id";
  private static final String BY = "ORDER BY amount DESC, id";

  @TempDir static Path path;
  private static Path product;

  @BeforeAll
  static void write() {
    String url = "jdbc:duckdb:" + path.resolve("data.duckdb");
    Folder.execute(
        url,
        "CREATE TABLE c AS SELECT i AS id, CASE WHEN i % 4 > 0 THEN i * 7 % 23 END AS amount FROM"
            + " range(1, 21) t(i)",
        "CREATE TABLE o AS SELECT i AS oid, i AS cid FROM range(1, 11) t(i)",
        "CREATE VIEW ranked AS " + ORDERED);
    product =
        new Folder(path)
            .product(
                url,
                """
                inputs:
                  c: {key: [id], checks: [{type: fullness, column: amount}]}
                outputs:
                  sorted: {sql: "%s"}
                """
                    .formatted(ORDERED));
  }

  /** Each query, and the same with the order in the place where it is seen. */
  static Stream<Arguments> queries() {
    return Stream.of(
            "SELECT id FROM %s LIMIT 5 | SELECT id FROM c %s LIMIT 5",
            "SELECT id FROM %s OFFSET 12 | SELECT id FROM c %s OFFSET 12",
            "SELECT id + 1 AS n FROM %s WHERE id > 2 LIMIT 4 | SELECT id + 1 AS n FROM c WHERE id >"
                + " 2 %s LIMIT 4",
            "SELECT id FROM (SELECT * FROM %s LIMIT 9) LIMIT 3 | SELECT id FROM c %s LIMIT 3",
            "SELECT id, row_number() OVER () AS n FROM %s | SELECT id, row_number() OVER (%s) AS n"
                + " FROM c",
            "SELECT id, lag(id) OVER () AS n FROM %s | SELECT id, lag(id) OVER (%s) AS n FROM c",
            "SELECT id, row_number() OVER (ORDER BY (SELECT NULL)) AS n FROM %s | SELECT id,"
                + " row_number() OVER (%s) AS n FROM c",
            "SELECT first(id) AS n FROM %s | SELECT first(id %s) AS n FROM c",
            "SELECT id %% 2 AS k, string_agg(id) AS n FROM %s GROUP BY 1 | SELECT id %% 2 AS k,"
                + " string_agg(id %s) AS n FROM c GROUP BY 1",
            "SELECT oid FROM o WHERE cid IN (SELECT id FROM %s LIMIT 6) | SELECT oid FROM o WHERE"
                + " cid IN (SELECT id FROM c %s LIMIT 6)")
        .map(pair -> pair.split(" \\| "))
        .map(pair -> Arguments.of(pair[0], pair[1].formatted(BY)));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void theCountsAreThoseWithTheOrderInside(String above, String inside) {
    Map<String, String> ports = new LinkedHashMap<>();
    ports.put("inside", inside);
    ports.put("subQuery", above.formatted("(" + ORDERED + ") s"));
    ports.put("view", above.formatted("ranked"));
    ports.put("port", above.formatted("sorted"));
    ports.put("cte", "WITH s AS (" + ORDERED + ") " + above.formatted("s"));
    Path file = withPorts(ports);

    for (String method : List.of("worlds", "rerun")) {
      Map<String, JsonNode> found =
          Cli.json("assess", file, "--method", method, "--worlds", 6).ports();
      assertThat(found.get("inside").get("quality").asDouble()).isLessThan(1);
      ports
          .keySet()
          .forEach(
              name ->
                  assertThat(Cli.counts(found.get(name)))
                      .as("%s by %s", name, method)
                      .containsExactly(Cli.counts(found.get("inside"))));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id FROM ranked JOIN o ON cid = id % 10 + 1 LIMIT 5    | worlds
          SELECT id FROM (SELECT DISTINCT id FROM ranked) LIMIT 5      | rerun
          SELECT id FROM (FROM ranked UNION ALL SELECT 0) LIMIT 5      | rerun
          SELECT * FROM (SELECT id FROM ranked UNION ALL SELECT 0) LIMIT 5 | rerun
          SELECT json_group_array(id) AS ids FROM ranked               | rerun
          """)
  void anOrderThatMayShowIsNeverTakenForClean(String sql, String method) {
    JsonNode port = Cli.json("assess", product, "--sql", sql, "--worlds", 6).port();

    assertThat(port.get("method").asText()).isEqualTo(method);
    assertThat(port.get("quality").asDouble()).isLessThan(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM ranked",
        "SELECT count(*) AS n, sum(id) AS total FROM ranked",
        "SELECT id FROM ranked ORDER BY id % 7, id LIMIT 3",
        "SELECT id, rank() OVER (ORDER BY id) AS n FROM ranked"
      })
  void anOrderThatNothingSeesCarriesNoFlag(String sql) {
    assertThat(Cli.json("assess", product, "--sql", sql).port().get("reason").asText())
        .isEqualTo("no flag reaches it");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM ranked ORDER BY id % 2 LIMIT 1",
        "SELECT id, row_number() OVER (ORDER BY id % 2) AS n FROM sorted",
        "SELECT DISTINCT ON (id % 2) id FROM (" + ORDERED + ") ORDER BY id % 2"
      })
  void tiesThatAnOrderBelowMaySettleGetAWarning(String sql) {
    assertThat(Cli.json("assess", product, "--sql", sql).err())
        .contains("may settle by an ORDER BY or");
  }

  private static Path withPorts(Map<String, String> ports) {
    try {
      return new Folder(path)
          .write(
              "ports.yaml",
              Files.readString(product)
                  + ports.entrySet().stream()
                      .map(
                          port -> "  %s: {sql: \"%s\"}\n".formatted(port.getKey(), port.getValue()))
                      .collect(joining()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
