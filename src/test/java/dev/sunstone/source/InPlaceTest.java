package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import dev.sunstone.support.ServerCopy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What PostgreSQL and Spark answer in their own SQL, where DuckDB would refuse or answer otherwise.
 */
class InPlaceTest {
  /** The NULL amount can only be 5, and the NULL mood only `fine`. */
  private static final String[] SALES = {
    "CREATE TYPE mood AS ENUM ('sad', 'fine')",
    "CREATE SCHEMA shop",
    "CREATE TABLE shop.sales (id int PRIMARY KEY, amount int, mood mood, note text, doc jsonb,"
        + " ratio real)",
    """
    INSERT INTO shop.sales VALUES (1, 5, 'fine', 'it''s', '{"a": 1}', 0.1), (2, 5, NULL, 'b', '{"b": 1}', 0.2),
      (3, NULL, 'fine', 'c', '{"a": 2}', 0.7)\
    """,
    "CREATE TABLE sales AS SELECT * FROM shop.sales WHERE FALSE",
    "CREATE VIEW shop.big AS SELECT id FROM shop.sales WHERE amount > 1 AND note NOT IN ('x', 'y')",
    "CREATE VIEW shop.empty AS SELECT id FROM public.sales WHERE amount > 1",
    "CREATE FUNCTION twice(int) RETURNS int LANGUAGE sql AS 'SELECT $1 * 2'",
    "CREATE FUNCTION total() RETURNS bigint LANGUAGE sql AS 'SELECT sum(amount) FROM shop.sales'",
  };

  private static final String INPUT =
      """
      params: {mood: fine, note: "it's", day: 2026-01-31}
      inputs:
        shop.sales:
          checks: [{type: fullness, column: amount}, {type: fullness, column: mood}]
      """;

  private static Server.Database sales;

  @TempDir Path path;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT id FROM shop.sales WHERE mood > 'sad'                                | worlds | 2 0 1 0
          SELECT id FROM shop.sales WHERE mood = :mood AND note <> :note              | worlds | 1 0 1 0
          SELECT id FROM shop.sales WHERE :day + amount > DATE '2026-02-01'           | worlds | 2 0 1 0
          SELECT sum(amount) / 16 AS whole FROM shop.sales                            | worlds | 1 0 0 0
          SELECT avg(amount) AS mean, sum(ratio) AS inexact FROM shop.sales           | worlds | 1 0 0 0
          SELECT 10 / (sum(amount) - 15) AS drawn_zero FROM shop.sales                | worlds | 0 1 0 0
          SELECT id, twice(amount)::double precision AS n FROM shop.sales             | worlds | 2 1 0 0
          SELECT shop.sales.id FROM shop.sales WHERE sales.amount = ANY (ARRAY[5, 6]) | worlds | 2 0 1 0
          SELECT * FROM shop.big                                                      | worlds | 2 0 1 0
          SELECT * FROM shop.empty                                                    | worlds | 0 0 0 0
          SELECT id FROM sales WHERE amount > 1                                       | worlds | 0 0 0 0
          SELECT id FROM shop.sales WHERE doc ->> 'a' > '0' AND amount > 1            | worlds | 1 0 1 0
          SELECT s.id, s.amount FROM shop.sales s GROUP BY s.id                       | worlds | 2 1 0 0
          SELECT id FROM shop.sales WHERE doc ? 'a' AND amount > 1                    | worlds  | 1 0 1 0
          SELECT b.id FROM shop.big b, generate_series(1, 2)                          | rerun  | 4 0 2 0
          SELECT generate_series(1, amount) AS n FROM shop.sales                      | rerun  | 10 0 5 0
          SELECT id FROM shop.sales WHERE position('5'::text IN amount::text) > 0     | worlds | 2 0 1 0
          SELECT id FROM shop.sales WHERE (doc ->> 'a'::text)::int * amount::int > 1  | worlds | 1 0 1 0
          SELECT id FROM shop.sales WHERE amount = ANY ('{5, 6}'::integer[])          | worlds | 2 0 1 0
          """)
  void postgresAnswers(String sql, String method, String counts) {
    Cli run = inPostgres(INPUT, "--sql", sql, "--method", method);

    assertThat(Cli.counts(run.port())).containsExactly(numbers(counts));
    assertThat(run.warnings()).as(run.err()).isSubsetOf("key-not-inferred");
  }

  @Test
  void aTraceShowsThePassesAndTheStatementsAndNoPassword() {
    Cli run = inPostgres(INPUT, "--sql", "SELECT sum(amount) AS total FROM shop.sales", "--trace");
    assertThat(Cli.counts(run.port())).containsExactly(0, 1, 0, 0);
    assertThat(run.err())
        .contains("-- pass convert on port", "-- lower port", "WITH")
        .containsPattern("(?m)^-- .*statement.* [0-9.,]+ m?s")
        .doesNotContain(Server.password());
  }

  @Test
  void aFunctionThatReadsAFlaggedTableIsRefused() {
    assertThat(inPostgres(INPUT, "--sql", "SELECT total()").err())
        .contains("`total` may read a flagged table");
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds", "rerun"})
  void anInputsWhereHoldsInViewsAndOnTheSearchPath(String method) {
    String product = INPUT + "    where: id > (SELECT min(id) FROM shop.sales)\n";
    Path file =
        new Folder(path)
            .write(
                "product.yaml",
                "source: " + sales().readerUrl() + "&currentSchema=pg_catalog,shop\n" + product);

    for (String sql : List.of("SELECT id FROM big", "SELECT id FROM sales WHERE amount > 1")) {
      assertThat(
              Cli.counts(
                  Cli.json("assess", file, "--sql", sql, "--method", method, "--worlds", 2).port()))
          .containsExactly(1, 0, 1, 0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"split", "worlds", "rerun"})
  void aModelMayRenameSchemasAndAddViews(String method) {
    new Folder(path)
        .write(
            "model.json",
            """
            {schemas: [{name: 'S', type: 'jdbc', jdbcUrl: '%s', jdbcSchema: 'shop',
              tables: [{name: 'MINE', type: 'view', sql: 'SELECT s.ID FROM SALES s JOIN S.BIG USING (id)'}]}]}\
            """
                .formatted(sales().readerUrl()));
    Path product =
        new Folder(path).write("product.yaml", "source: model.json\n" + INPUT.replace("shop.", ""));

    assertThat(
            Cli.counts(
                Cli.json(
                        "assess",
                        product,
                        "--sql",
                        "SELECT * FROM mine",
                        "--method",
                        method,
                        "--worlds",
                        2)
                    .port()))
        .containsExactly(2, 0, 1, 0);
  }

  @Test
  void anErrorHasItsLine() {
    assertThat(
            inPostgres(
                    INPUT + "    where: id > 0\n",
                    "--sql",
                    "SELECT id,\n  -- no\n  amont\nFROM shop.sales")
                .err())
        .contains("--sql:3: there is no column `amont`. Did you mean `amount`?");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "SPARK"})
  void checksFlagWhatTheyFlagInDuckDb(Server server) throws Exception {
    Path product =
        new Folder(path)
            .table("parent", "k", "1", "1", "2")
            .table(
                "t",
                "id,k,s,x",
                "1,1,a b,1",
                "1,3,a\\b,nan",
                "2,,\"a\nb\",2",
                "3,1,é1,-1",
                "4,1,é1,1",
                "5,9,it's,1")
            .product(
                """
                inputs:
                  t:
                    key: [id]
                    checks:
                      - {type: unique, keep: k DESC}
                      - {type: reference, column: k, to: parent.k}
                      - {type: reference, column: k, to: parent.k, where: id > 1}
                      - {type: dependency, column: s, determinedBy: [k]}
                      - {type: domain, column: x, min: 0}
                      - {type: domain, column: s, values: ['a\\b', "it's"]}
                      - {type: domain, column: s, pattern: 'a.b'}
                      - {type: domain, column: s, pattern: '\\x61[\\x{5c}]b|\\x61b'}
                      - {type: domain, column: s, pattern: '\\w+|a\\b.*'}
                      - {type: domain, column: s, pattern: '(?i)A[[:punct:]]B|É\\d'}
                """);

    assertThat(
            Cli.json("assess", ServerCopy.of(server, product, path), "--sql", "SELECT 1 AS n")
                .flagged())
        .isEqualTo(Cli.json("assess", product, "--sql", "SELECT 1 AS n").flagged())
        .containsValues(1L, 2L, 4L);
  }

  @Test
  void sparkAnswers() {
    Server.Database database =
        Server.SPARK.create(
            """
            CREATE TABLE sales USING parquet AS SELECT *, id > 0 AS kept FROM VALUES (0, 7, map(0, 0), 'x'), (1, 5, map(1, 2), 'it''s\\\\'),
              (2, 5, NULL, 'b'), (3, NULL, map(1, 2), 'c') AS t(id, amount, tags, `the note`)\
            """,
            "CREATE VIEW big AS SELECT id FROM sales WHERE amount > 1 AND `the note` <> \"id\"");
    Path product =
        new Folder(path)
            .write(
                "product.yaml",
                """
                source: %s
                params: {note: "it's\\\\"}
                inputs:
                  %s.sales:
                    key: [id]
                    where: kept
                    checks: [{type: fullness, column: amount}, {type: fullness, column: tags}]
                outputs:
                  viewed: {sql: SELECT id FROM %2$s.big}
                  carried: {sql: "SELECT id, tags, current_timestamp() AS at FROM sales WHERE `the note` <> :note"}
                  exploded: {sql: "SELECT explode(sequence(1, coalesce(amount, 1))) AS n FROM sales"}
                  unplanned: {sql: "SELECT posexplode(sequence(1, coalesce(amount, 1))) FROM spark_catalog.%2$s.sales"}
                  partly: {sql: "WITH s AS (SELECT * FROM sales WHERE amount > 1) SELECT posexplode(sequence(1, amount)) FROM s", key: [pos]}
                """
                    .formatted(database.readerUrl(), database.name()));

    Cli run = Cli.json("assess", product, "--worlds", 2);

    assertThat(Cli.counts(run.ports().get("viewed"))).containsExactly(2, 0, 1, 0);
    assertThat(Cli.counts(run.ports().get("carried"))).containsExactly(1, 1, 0, 0);
    assertThat(Cli.counts(run.ports().get("unplanned"))).containsExactly(11, 0, 4, 0);
    assertThat(Cli.counts(run.ports().get("exploded"))).containsExactly(11, 0, 4, 0);
    assertThat(Cli.counts(run.ports().get("partly"))).containsExactly(10, 0, 5, 0);
    assertThat(run.tree().findValuesAsText("method"))
        .containsExactly("worlds", "worlds", "worlds", "rerun", "worlds");
    assertThat(run.warnings())
        .containsExactlyInAnyOrder(
            "no-snapshot", "key-not-inferred", "fell-to-rerun", "fell-to-rerun");
  }

  private static double[] numbers(String counts) {
    return Stream.of(counts.split(" ")).mapToDouble(Double::parseDouble).toArray();
  }

  private static Server.Database sales() {
    if (sales == null) {
      sales = Server.POSTGRES.create(SALES);
    }
    return sales;
  }

  private Cli inPostgres(String product, String... options) {
    return Cli.json(
        "assess", new Folder(path).product(sales().readerUrl(), product), options, "--worlds", 2);
  }
}
