package dev.sunstone.analysis.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The three verdicts, on properties whose truth was worked out by reading them. */
class VerifyTest {
  private static final String INPUTS =
      """
      params: {least: 5}
      inputs:
        t:
          key: [id]
          checks: [{type: fullness, column: a}, {type: fullness, column: s}, {type: unique}]
        u: {key: [id]}
      """;

  private static final String CONTAINMENTS =
      """
      proved  | SELECT id, a FROM t | SELECT id FROM t WHERE s = 'x'
      proved  | SELECT t.id FROM t, u WHERE t.a = u.a | SELECT x.id FROM u JOIN t x ON u.a = x.a JOIN t y ON y.s = x.s
      proved  | SELECT u.a FROM t JOIN u ON t.a = u.a | SELECT t.a FROM t JOIN u ON t.a = u.a
      proved  | SELECT a FROM u UNION SELECT a FROM t | SELECT a FROM t UNION ALL SELECT a FROM u WHERE id = 1
      proved  | SELECT id FROM t WHERE a = 1 UNION SELECT id FROM t WHERE a = 7 | SELECT id FROM t WHERE a IN (7, 1)
      proved  | SELECT id FROM t WHERE s = 'x' | SELECT id FROM (SELECT id, 'p' AS k FROM t WHERE s = 'x' UNION ALL SELECT id, 'q' FROM u) b WHERE k = 'p'
      proved  | SELECT id FROM t WHERE a > 5 | SELECT id FROM t WHERE a BETWEEN 6 AND 9
      proved  | SELECT id FROM t WHERE a IS NOT NULL AND a <> 3 | SELECT id FROM t WHERE NOT (a <= 4)
      proved  | SELECT id FROM t WHERE day >= '2026-01-01' | SELECT id FROM t WHERE day > DATE '2026-01-02'
      proved  | SELECT id FROM t WHERE a >= :least | SELECT id FROM t WHERE a > :least
      proved  | SELECT upper(s) AS v FROM t WHERE s LIKE 'x%' | SELECT upper(s) AS v FROM t WHERE a = 1 AND s LIKE 'x%'
      proved  | SELECT t.id, u.id AS other FROM t LEFT JOIN u ON t.a = u.a | SELECT id FROM t
      proved  | SELECT s, sum(a) AS total FROM t GROUP BY s | SELECT s FROM t
      proved  | SELECT id FROM t WHERE a IN (SELECT a FROM u) | SELECT t.id FROM t JOIN u USING (a)
      proved  | SELECT a, s FROM t | SELECT x.a, y.s FROM t x JOIN t y ON x.id = y.id
      proved  | SELECT id FROM t WHERE a NOT BETWEEN -3 AND 2 AND a NOT IN (-1, 4) | SELECT id FROM t WHERE a > 5
      proved  | SELECT id FROM t WHERE a >= 2 + 3 | SELECT id FROM t WHERE a > 2 + 3
      refuted | SELECT id FROM t WHERE a NOT BETWEEN 6 AND 9 | SELECT id FROM t WHERE a BETWEEN 7 AND 8
      refuted | SELECT id FROM t WHERE a NOT IN (1, NULL) | SELECT id FROM t WHERE a > 5
      holds   | SELECT id FROM t WHERE a > 0 | SELECT id FROM t WHERE a >= 0
      holds   | SELECT id FROM t WHERE a > 5 | SELECT id FROM t WHERE a > :least
      holds   | SELECT id FROM t WHERE id = id + 0 | SELECT id FROM t
      holds   | SELECT id FROM t ORDER BY id LIMIT 9 | SELECT id FROM t
      holds   | SELECT id FROM t WHERE id NOT IN (SELECT a + 50 FROM u) | SELECT id FROM t
      holds   | SELECT id FROM t WHERE random() < 2 | SELECT id FROM t WHERE random() < 2
      holds   | SELECT sum(f ORDER BY f) AS total FROM t | SELECT sum(f ORDER BY f DESC) AS total FROM t
      refuted | SELECT id FROM t WHERE a = a | SELECT id FROM t
      refuted | SELECT id FROM t WHERE a > 1 OR a <= 1 | SELECT id FROM t
      refuted | SELECT t.id FROM t JOIN u ON t.a = u.a | SELECT id FROM t
      refuted | SELECT a FROM t WHERE a > 0 | SELECT a FROM t
      refuted | SELECT s, sum(a) AS a FROM t GROUP BY s | SELECT s, a FROM t
      """;

  private static final String KEYS =
      """
      proved  | SELECT id, a FROM t | id
      proved  | SELECT id, a AS "collate" FROM t | id
      proved  | SELECT id FROM (SELECT id FROM t) AS random(id) | id
      proved  | SELECT t.id, u.a FROM t LEFT JOIN u ON u.id = t.a | id
      proved  | SELECT s, count(*) AS n FROM t GROUP BY s | s
      proved  | SELECT DISTINCT f, s FROM t | [f, s]
      proved  | SELECT id, 'p' AS k FROM t UNION ALL SELECT id, 'q' FROM u | [id, k]
      proved  | SELECT s FROM (SELECT s, row_number() OVER (PARTITION BY s ORDER BY id) AS n FROM t) r WHERE n = 1 | s
      holds   | SELECT a FROM t | a
      holds   | SELECT id, sum(random()) OVER () AS r FROM t | id
      holds   | SELECT id, sum(random()) AS r FROM t GROUP BY id | id
      holds   | SELECT id FROM t UNION ALL SELECT f FROM t WHERE false | id
      holds   | SELECT id FROM t UNION ALL SELECT f FROM t WHERE NOT true | id
      holds   | SELECT id FROM t UNION ALL SELECT f FROM t JOIN u ON false | id
      holds   | SELECT id FROM t UNION ALL SELECT max(f) FROM t HAVING false | id
      holds   | SELECT t.id FROM t JOIN u ON t.a = u.a | id
      holds   | SELECT s, count(*) AS n FROM u, t WHERE s IS NOT NULL GROUP BY ROLLUP (s) | s
      refuted | SELECT id FROM t UNION ALL SELECT id FROM u | id
      refuted | SELECT u.a FROM t LEFT JOIN u ON u.id = t.a | a
      """;

  @TempDir Path path;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachPropertyGetsItsVerdict(boolean inPostgres) throws Exception {
    List<String[]> cases = (CONTAINMENTS + KEYS).lines().map(line -> line.split(" +\\| ")).toList();
    Path product =
        product(
            "outputs:\n"
                + IntStream.range(0, cases.size())
                    .mapToObj(
                        i ->
                            "  p%d:\n    sql: %s\n    properties:\n      %s: %s\n"
                                .formatted(
                                    i,
                                    cases.get(i)[1],
                                    cases.get(i)[2].startsWith("SELECT") ? "contains" : "unique",
                                    cases.get(i)[2]))
                    .collect(joining()));

    Cli run =
        Cli.json("verify", inPostgres ? ServerCopy.of(Server.POSTGRES, product, path) : product);

    assertThat(
            Streams.zip(
                cases.stream(),
                Streams.stream(run.tree().get("properties")),
                (given, found) ->
                    found.get("verdict").asText().equals(given[0])
                        ? ""
                        : String.join(" | ", given) + ": " + found))
        .hasSize(cases.size())
        .containsOnly("");
    assertThat(run.code()).isEqualTo(1);
  }

  @Test
  void aRefutationListsItsRows() {
    Path product =
        product(
            """
            outputs:
              p:
                sql: SELECT id, s FROM t WHERE a > 0
                properties: [{contains: "SELECT s, id FROM t"}, {unique: s}, {contains: "SELECT -id AS id FROM t"}]
            """);

    JsonNode found = Cli.json("verify", product, "--limit", 2).tree().get("properties");

    assertThat(found.at("/0/counterexamples")).hasToString("[{\"s\":\"y\",\"id\":3}]");
    assertThat(found.at("/1/counterexamples")).hasToString("[{\"s\":\"x\",\"_rows\":2}]");
    assertThat(found.at("/2/counterexamples")).hasToString("[{\"id\":-4},{\"id\":-3}]");
    assertThat(found.findValuesAsText("moreCounterexamples"))
        .containsExactly("false", "false", "true");
    assertThat(found.findValuesAsText("name"))
        .containsExactly("contains", "unique (s)", "contains.2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"1,1;1,2 | refuted", "1,1;,2 | holds", "1,1;2,1 | proved"})
  void aProofCountsOnlyWhereTheDataFitsItsKeys(String rows, String verdict) {
    Path product =
        new Folder(path)
            .table("t", "id,a", rows.replace(';', '\n'))
            .product(
                "inputs: {t: {key: id}}\n"
                    + "outputs: {p: {sql: SELECT id FROM t, properties: {unique: id}}}");

    JsonNode found = Cli.json("verify", product).tree().at("/properties/0");

    assertThat(found.get("verdict").asText()).isEqualTo(verdict);
    assertThat(found.get("reason").asText()).contains("the key t(id)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          proved  | SELECT id, s FROM (SELECT * FROM t) x       | t.a.fullness |
          proved  | SELECT id FROM u                            | t.unique     |
          holds   | SELECT id FROM t                            | t.unique     |
          holds   | SELECT id, a FROM t WHERE id < 3            | t.a.fullness |
          holds   | SELECT id, s FROM t WHERE a > 50            | t.a.fullness |
          refuted | SELECT id FROM t WHERE a > 0                | t.a.fullness | 3
          refuted | SELECT 7 AS id, sum(a) AS a FROM t          | t.a.fullness | 7
          refuted | SELECT id, a, s FROM t                      | t.s.fullness | 4
          """)
  void aPortIsUnaffectedByWhatItDoesNotFeel(
      String verdict, String sql, String check, String changed) {
    JsonNode found =
        Cli.json(
                "verify",
                product(
                    "outputs: {p: {sql: '%s', properties: {unaffectedBy: %s}}}"
                        .formatted(sql, check)))
            .tree()
            .at("/properties/0");

    assertThat(found.get("verdict").asText()).isEqualTo(verdict);
    assertThat(found.get("counterexamples").findValuesAsText("id"))
        .isEqualTo(Stream.ofNullable(changed).toList());
  }

  @ParameterizedTest
  @CsvSource({"STRING, proved", "STRING COLLATE UTF8_LCASE, holds"})
  void aCollationOnSparkCanMakeTwoStringsEqual(String type, String verdict) {
    String source =
        Server.SPARK.create("CREATE TABLE t (s " + type + ") USING parquet").readerUrl();
    Path product =
        new Folder(path)
            .write(
                "spark.yaml",
                """
                source: %s
                outputs: {p: {sql: SELECT s FROM t WHERE s <> 'A', properties: {contains: SELECT s FROM t WHERE s = 'a'}}}
                """
                    .formatted(source));

    assertThat(Cli.json("verify", product).tree().at("/properties/0/verdict").asText())
        .isEqualTo(verdict);
  }

  @Test
  void cellsThatChooseAnInputsRowsGetAWarningAndNoVerdict() {
    Path product =
        new Folder(path)
            .table("t", "id,a", "1,1", "2,-1")
            .product(
                """
                inputs: {t: {where: a < 9, checks: [{type: domain, column: a, min: 0}]}}
                outputs: {p: {sql: SELECT id FROM t, properties: {unaffectedBy: t.a.domain}}}
                """);

    assertThat(Cli.json("assess", product).warnings()).contains("where-reads-flags");
    assertThat(Cli.json("verify", product).tree().at("/properties/0/reason").asText())
        .contains("the `where` of t");
  }

  @Test
  void aSourceThatGivesOtherRowsThanItsCopyGetsNoVerdict() {
    String source = "jdbc:sqlite:" + path.resolve("source.db");
    Folder.execute(
        source,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, s TEXT COLLATE NOCASE)",
        "CREATE TABLE k (s TEXT PRIMARY KEY)",
        "INSERT INTO t VALUES (1, 'a')",
        "INSERT INTO k VALUES ('a'), ('A')");

    Cli run =
        Cli.json(
            "verify",
            new Folder(path)
                .product(
                    source,
                    "outputs: {p: {sql: SELECT id FROM t JOIN k ON t.s = k.s, properties:"
                        + " {unique: id}}}"));

    assertThat(run.tree().at("/properties/0/reason").asText()).contains("other rows");
    assertThat(run.code()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {unique: idd}                       | Did you mean `id`
          {contains: SELECT a FROM t}         | port p has no column `a`
          {contains: SELECT s AS id FROM t}   | Cast it
          {contains: SELECT f AS id FROM t}   | Cast it
          {contains: DELETE FROM t}           | only a SELECT
          {unaffectedBy: t.a.full}            | Did you mean `t.a.fullness`
          {name: empty}                       | demands nothing
          []                                  | nothing to verify
          """)
  void aSlipIsAnErrorAndNoVerdict(String properties, String message) {
    Cli run =
        Cli.run(
            "verify",
            product("outputs: {p: {sql: SELECT id FROM t, properties: " + properties + "}}"));

    assertThat(run.err()).contains("product.yaml:", message);
    assertThat(run.code()).isEqualTo(2);
  }

  @Test
  void aProofThatWouldTakeTooLongIsGivenUp() {
    String wide =
        IntStream.range(0, 20)
            .mapToObj(i -> " LEFT JOIN u u%d ON u%1$d.id = t.a".formatted(i))
            .collect(joining());

    Cli run =
        Cli.json(
            "verify",
            product(
                "outputs: {p: {sql: SELECT t.id FROM t" + wide + ", properties: {unique: id}}}"));

    assertThat(run.tree().at("/properties/0/verdict").asText()).isEqualTo("holds");
  }

  @Test
  void thePapersWorkflowKeepsEveryPositionUnlessItsFusionIsAnInnerJoin() {
    Cli whole = Cli.json("verify", "models/people/product.yaml", "--port", "person");
    Cli lossy = Cli.json("verify", "models/people/lossy.yaml");

    assertThat(whole.tree().findValuesAsText("verdict")).containsExactly("proved");
    assertThat(whole.code()).isZero();
    assertThat(lossy.tree().at("/properties/0/counterexamples").findValuesAsText("name"))
        .containsExactly("pavel drummond", "yusuf brandvold");
    assertThat(lossy.code()).isEqualTo(1);
  }

  private Path product(String outputs) {
    return new Folder(path)
        .table(
            "t",
            "id,a,s,day,f",
            "1,1,x,2026-01-01,0.1",
            "2,7,x,2026-01-05,0.2",
            "3,,y,2026-01-09,0.3",
            "4,9,,2025-12-31,0.1")
        .table("u", "id,a", "1,1", "2,7")
        .product(INPUTS + outputs);
  }
}
