package dev.sunstone.eval.repairs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A draw depends on the seed, the world, the row and the column, and on nothing else. */
class RepairsTest {
  private static final String CHECKS =
      "inputs:\n"
          + "  t: {key: [id], checks: [{type: fullness, column: a}, {type: fullness, column:"
          + " b}]}\n";
  private static final String PORTS =
      """
      outputs:
        a: {sql: "SELECT SUM(a * id) AS a FROM t"}
        b: {sql: "SELECT SUM(b * id) AS b FROM t"}
        both: {sql: "SELECT SUM(a * id) AS a, SUM(b * id) AS b FROM t"}
      """;

  @TempDir Path path;

  /** The larger table has enough flags for rows with one flag to be drawn apart from the rest. */
  @ParameterizedTest
  @ValueSource(ints = {300, 30_000})
  void portsSeeTheSameRepairsWhicheverColumnsTheyRead(int rows) {
    Map<String, JsonNode> ports = Cli.json("assess", product(lines(rows)), "--worlds", 4).ports();
    assertThat(errors(ports.get("both")))
        .containsExactly(errors(ports.get("a")).get(0), errors(ports.get("b")).get(0))
        .doesNotContain(0f);
  }

  @Test
  void theOrderOfTheRowsDoesNotMatterButTheSeedDoes() {
    List<Float> first = errors(Cli.json("assess", product(lines(300)), "--port", "both").port());
    Path reversed = product(Lists.reverse(lines(300)));
    assertThat(errors(Cli.json("assess", reversed, "--port", "both").port())).isEqualTo(first);
    assertThat(errors(Cli.json("assess", reversed, "--port", "both", "--seed", 2).port()))
        .isNotEqualTo(first);
  }

  @Test
  void aSkewedColumnIsDrawnInProportion() {
    List<String> lines = new ArrayList<>();
    for (int id = 0; id < 1100; id++) {
      lines.add(id + "," + (id >= 1000 ? "" : id < 900 ? 0 : id < 970 ? 1 : id) + ",0");
    }
    Path product = product(lines);
    Map.of("a = 0", 90.0, "a = 1", 7.0, "a > 1", 3.0, "a = 985", 0.1)
        .forEach(
            (condition, expected) -> {
              JsonNode port =
                  Cli.json(
                          "assess",
                          product,
                          "--method",
                          "worlds",
                          "--prior",
                          "marginal",
                          "--worlds",
                          620,
                          "--sql",
                          "SELECT id FROM t WHERE " + condition)
                      .port();
              assertThat(port.get("missed").asDouble())
                  .as(condition)
                  .isCloseTo(
                      expected, within(4.5 * Math.sqrt(expected * (1 - expected / 100) / 620)));
            });
  }

  private static List<String> lines(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(
            id -> id + "," + (id % 3 == 0 ? "" : id % 17) + "," + (id % 4 == 0 ? "" : id % 29))
        .toList();
  }

  private Path product(List<String> lines) {
    return new Folder(path).table("t", "id,a,b", String.join("\n", lines)).product(CHECKS + PORTS);
  }

  private static List<Float> errors(JsonNode port) {
    return port.findValues("relativeError").stream().map(JsonNode::floatValue).toList();
  }

  /** Of the 100 lost values in each table, one pair in ten is equal by chance. */
  @ParameterizedTest
  @ValueSource(strings = {"worlds", "rerun"})
  void tablesOfOneNameInTwoSchemasAreDrawnApart(String method) {
    String url = "jdbc:duckdb:" + path.resolve("two.duckdb");
    Folder.execute(
        url,
        "CREATE SCHEMA a; CREATE SCHEMA b",
        "CREATE TABLE a.t AS SELECT i AS id, CASE WHEN i < 100 THEN i % 10 END AS n FROM range(200)"
            + " r(i)",
        "CREATE TABLE b.t AS FROM a.t");
    String input = ": {key: [id], checks: [{type: fullness, column: n}]}\n";
    Path product =
        new Folder(path).product(url, "prior: marginal\ninputs:\n  a.t" + input + "  b.t" + input);

    JsonNode port =
        Cli.json(
                "assess",
                product,
                "--method",
                method,
                "--worlds",
                20,
                "--sql",
                "SELECT x.id FROM a.t x JOIN b.t y ON x.id = y.id AND x.n = y.n")
            .port();

    assertThat(port.get("missed").asDouble()).isCloseTo(10, within(4.5 * 3 / Math.sqrt(20)));
  }

  @Test
  void soAreThoseOfTwoProducts() {
    for (String name : List.of("one", "two")) {
      new Folder(path.resolve(name))
          .table("t", "id,a,b", String.join("\n", lines(300)))
          .product("name: " + name + "\n" + CHECKS + "outputs: {p: {sql: SELECT * FROM t}}");
    }
    Path product =
        new Folder(path)
            .write(
                "both.yaml",
                "inputs: {one: {from: one/product.yaml#p}, two: {from: two/product.yaml#p}}");

    JsonNode port =
        Cli.json(
                "assess",
                product,
                "--prior",
                "marginal",
                "--method",
                "worlds",
                "--sql",
                "SELECT id FROM one JOIN two USING (id, a)")
            .port();

    assertThat(port.get("missed").asDouble()).isCloseTo(100.0 / 17, within(1.5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "k"})
  void twoLostKeysDoNotMatch(String prefix) {
    String input = ": {key: [id], checks: [{type: fullness, column: id}]}\n";
    Folder folder = new Folder(path);
    List.of("t", "u").forEach(name -> folder.table(name, "id,n", prefix + "1,1", ",1"));

    JsonNode port =
        Cli.json(
                "assess",
                folder.product("inputs:\n  t" + input + "  u" + input),
                "--method",
                "worlds",
                "--sql",
                "SELECT id FROM t JOIN u USING (id)")
            .port();

    assertThat(Cli.counts(port)).containsExactly(1, 0, 0, 0);
  }

  /** Twelve columns of three types are drawn as lists of cells, and one alone by a join. */
  @ParameterizedTest
  @ValueSource(strings = {"marginal", "learned"})
  void aWidePortSeesTheRepairsThatNarrowOnesDo(String prior) {
    List<String> columns = Sql.columns(12);
    List<String> lines = new ArrayList<>(List.of("id," + String.join(",", columns)));
    for (int id = 0; id < 200; id++) {
      int row = id;
      lines.add(
          id
              + ","
              + String.join(
                  ",",
                  Sql.map(
                      Util.range(12),
                      c ->
                          (row + c) % 9 == 0
                              ? ""
                              : List.of("", "x", "0.").get(c % 3) + row % (5 + c / 2))));
    }
    // The consistency check flags values that other rows have too.
    String checks =
        Sql.list(columns, c -> "{type: fullness, column: " + c + "}")
            + ", {type: consistency, column: c3, condition: id % 7 > 0 OR c3 <> id % 6}";
    Function<String, String> sum = c -> "sum(hash(%s, id) %% 1000) AS %1$s".formatted(c);
    Path product =
        new Folder(path)
            .table("t", lines.toArray(String[]::new))
            .product(
                "inputs: {t: {key: [id], checks: [%s]}}\noutputs: {wide: {sql: 'SELECT %s FROM t'}, %s}"
                    .formatted(
                        checks,
                        Sql.list(columns, sum),
                        Sql.list(
                            columns, c -> c + ": {sql: 'SELECT " + sum.apply(c) + " FROM t'}")));

    Map<String, JsonNode> ports =
        Cli.json("assess", product, "--worlds", 5, "--prior", prior).ports();

    assertThat(errors(ports.get("wide")))
        .doesNotContain(0f)
        .containsExactlyElementsOf(columns.stream().map(c -> errors(ports.get(c)).get(0)).toList());
  }
}
