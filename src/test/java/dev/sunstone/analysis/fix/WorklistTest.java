package dev.sunstone.analysis.fix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code rows --check --expected} suggests, and in which order. */
class WorklistTest {
  @TempDir Path path;

  private Path product(String checks, String ports, String... rows) {
    return new Folder(path)
        .table("t", rows)
        .table("rates", "shop,rate", "a,1", "b,10")
        .product("inputs: {t: {key: [id], checks: [%s]}}\noutputs: {%s}".formatted(checks, ports));
  }

  private static List<String> listed(Path product, String check, String... columns) {
    return Cli.json("rows", product, "--check", check, "--expected")
        .tree()
        .valueStream()
        .map(row -> Sql.list(List.of(columns), column -> row.get(column).asText()))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(amount * rate) AS x FROM t JOIN rates USING (shop) WHERE id < 4 OR id > 4",
        "SELECT shop, sum(amount * rate) FILTER (id <> 4) AS x FROM rates LEFT JOIN t USING (shop)"
            + " GROUP BY shop",
        "WITH s AS (SELECT id, amount * rate AS x FROM t JOIN rates USING (shop)) SELECT id, x FROM"
            + " s WHERE id < 4 UNION ALL SELECT id, x FROM s WHERE id > 4",
        "SELECT id, amount * (SELECT max(rate) FROM rates r WHERE r.shop = t.shop) AS x FROM t"
            + " WHERE id IN (SELECT id FROM t WHERE id <> 4)"
      })
  void anEffectIsTheShareOfAFigureThatTheRepairMoves(String sql) {
    Path product =
        product(
            "{type: domain, column: amount, min: 0, shouldBe: -amount}",
            "p: {%ssql: \"%s\"}".formatted(sql.contains("UNION") ? "key: [id], " : "", sql),
            "id,shop,amount",
            "1,a,-30",
            "2,b,-5",
            "3,a,-10",
            "4,b,-90",
            "5,a,110");

    // Today's rows add 200 without their signs. Row 4 is filtered out.
    assertThat(listed(product, "t.amount.domain", "id", "_suggested", "_chance", "_effect"))
        .containsExactly("2, 5, 1.0, 0.5", "1, 30, 1.0, 0.3", "3, 10, 1.0, 0.1", "4, 90, 1.0, 0.0");
  }

  @Test
  void equalRewritesAreGroupedAndAWrongGroupMovesTwoFigures() {
    List<String> rows = new ArrayList<>(List.of("id,city,amount"));
    Util.range(100)
        .forEach(
            id ->
                rows.add(
                    id
                        + ","
                        + (id < 3 ? "Chicgo" : id % 2 == 0 ? "Chicago" : "Denver")
                        + ","
                        + (id == 1 ? 101 : 1)));
    Path product =
        product(
            "{type: domain, column: city, values: [Chicago, Denver]}",
            "p: {sql: 'SELECT city, sum(amount) AS x FROM t GROUP BY city'}",
            rows.toArray(String[]::new));

    assertThat(listed(product, "t.city.domain", "id", "_column", "_suggested", "_effect"))
        .containsExactly(
            "1, city, Chicago, 1.01", "0, city, Chicago, 0.01", "2, city, Chicago, 0.01");
    assertThat(Cli.run("rows", product, "--check", "t.city.domain", "--expected").out())
        .startsWith("Chicgo → Chicago, 3 rows");
  }

  @Test
  void duplicatesComeWithTheirTwins() {
    String[] rows = {"id,v,at", "1,15,1", "2,25,1", "1,18,2", "3,20,1", "2,22,2"};
    String port = "p: {sql: 'SELECT sum(v) AS x FROM t'}";

    assertThat(
            listed(
                product("{type: unique, keep: '\"at\" DESC'}", port, rows),
                "t.unique",
                "id",
                "v",
                "_suggested",
                "_chance",
                "_effect"))
        .containsExactly(
            "2, 22, keep, 1.0, 0.25",
            "2, 25, remove, 1.0, 0.25",
            "1, 18, keep, 1.0, 0.15",
            "1, 15, remove, 1.0, 0.15");
    assertThat(listed(product("{type: unique}", port, rows), "t.unique", "_chance"))
        .hasSize(4)
        .allSatisfy(chance -> assertThat(Double.valueOf(chance)).isBetween(0.4, 0.6));
  }

  @Test
  void aValueThatNobodyKnowsIsNotSuggested() {
    Path product =
        product(
            "{type: fullness, column: id}, {type: fullness, column: v}, {type: missing, expected:"
                + " 5}",
            "",
            "id,v,w",
            "1,,a",
            ",,b",
            "3,,c");

    assertThat(listed(product, "t.id.fullness", "_suggested", "_chance"))
        .containsExactly("null, null");
    assertThat(listed(product, "t.v.fullness", "_chance")).containsExactly("null", "null", "null");
    assertThat(listed(product, "t.missing", "_missing", "_suggested")).containsExactly("2, add");
    assertThat(Cli.run("rows", product, "--input", "t", "--format", "sql").out())
        .startsWith("-- Corrects 0 cells and removes 0 rows");
  }

  @Test
  void anOpenQuestionGivesNoSureSuggestion() {
    List<String> rows = new ArrayList<>(List.of("id,net,tax,gross", "0,50,10,62", "1,40,8,4800"));
    Util.range(2, 60)
        .forEach(id -> rows.add(Joiner.on(',').join(id, 30 + id, id % 15, 30 + id + id % 15)));
    Path product =
        product(
            "{type: consistency, condition: net + tax = gross, name: sum}",
            "",
            rows.toArray(String[]::new));
    JsonNode listed = Cli.json("rows", product, "--check", "sum", "--expected").tree();

    assertThat(listed.at("/0/_chance").asDouble()).isCloseTo(1 / 3.0, within(0.05));
    assertThat(listed(product, "sum", "id", "_column", "_suggested", "_chance"))
        .endsWith("1, gross, 48, 1.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --format sql                               | Name either one --check or one --input
          --input t                                  | this goes with --format sql
          --check t.missing --format sql             | rows that are absent
          --check t.v.fullness --expected --worlds 2 | needs at least 16
          """)
  void aQuestionWithNoAnswerIsRefused(String options, String message) {
    Path product =
        product(
            "{type: fullness, column: v}, {type: missing, expected: 5}",
            "p: {sql: SELECT v FROM t}",
            "id,v",
            "1,",
            "2,3");
    Cli run = Cli.run("rows", product, options.split(" "));

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
