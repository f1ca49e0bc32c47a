package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import org.apache.calcite.rel.core.JoinRelType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino with a {@code scratch} schema. The lost text can only be `a-a`, and the lost number 7. */
class TrinoInPlaceTest {
  private static final String INPUTS =
      """
      params: {least: 1, text: "it's", day: 2026-01-31, moment: 2026-01-31 10:00:00, share: 0.5}
      inputs:
        t:
          key: [id]
          where: id < 9
          checks: [{type: fullness, column: s}, {type: domain, column: n, min: 0}]
      """;
  private static final String TOTAL = "outputs:\n  total: {sql: SELECT sum(n) AS n FROM t}\n";

  private static Server.Database database;

  @TempDir Path path;

  @BeforeAll
  static void load() {
    database =
        Server.TRINO.create(
            "CREATE TABLE t AS SELECT * FROM (VALUES (1, 'a-a', 7), (2, 'a-a', 7), (3, NULL, -1),"
                + " (9, 'b', 5)) AS t(id, s, n)",
            "CREATE VIEW v AS SELECT id, n FROM t WHERE s > 'a'");
  }

  @AfterEach
  void noScratchTableIsLeft() {
    assertThat(tables(database)).containsExactly("t", "v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "rerun"})
  void portsSeeParametersViewsOtherPortsAndTheInputsWhere(String method) {
    Path product =
        product(
            """
            outputs:
              bound:
                sql: |
                  SELECT id FROM t WHERE n > :least + :share AND '?' <> :text
                    AND date_add('day', n, :day) > :moment AND current_date > :day
              through_view: {sql: "SELECT id, n FROM v"}
              of_port: {sql: "WITH w AS (SELECT n FROM ports.through_view) SELECT count(*), max(n) FROM w"}
            """);
    Cli run = Cli.json("assess", product, "--method", method, "--worlds", 2);
    Map<String, JsonNode> ports = run.ports();
    assertThat(Cli.counts(ports.get("bound"))).containsExactly(2, 0, 1, 0);
    assertThat(Cli.counts(ports.get("through_view"))).containsExactly(2, 0, 1, 0);
    assertThat(Cli.counts(ports.get("of_port"))).containsExactly(0, 1, 0, 0);
    assertThat(ports.values())
        .allMatch(port -> port.get("method").asText().equals("rerun") == method.equals("rerun"));
    assertThat(run.warnings()).containsExactly("no-snapshot");
  }

  /** Trino can neither sort these nor cast them to text. */
  @Test
  void arraysRowsMapsAndBytesAreComparedAndShown() {
    Path product =
        product(
            """
            outputs:
              nested:
                key: [id]
                sql: |
                  SELECT id, ARRAY[n, NULL] AS a, CAST(ROW(n, NULL) AS ROW(x INTEGER, y VARCHAR)) AS r,
                    map(ARRAY['k'], ARRAY[n]) AS m, to_utf8(s) AS b FROM t
            """);
    Cli run = Cli.run("rows", product, "--port", "nested", "--worlds", 2);
    assertThat(run.out()).as(run.err()).contains("[-1,null]").doesNotContain("[7,null]");
  }

  @Test
  void theClockStandsStillForARun() {
    Instant now = Instant.parse("2001-02-03T04:05:06Z");
    try (Source source = open(product(""), now)) {
      Relation clocks =
          select(
              user("current_date").asText(),
              user("localtimestamp").asText(),
              user("to_unixtime(now())").asBigint());
      assertThat(source.engine().<List<String>>one(clocks, row -> Engine.cells(row, 1, 3)))
          .containsExactly("2001-02-03", "2001-02-03 04:05:06.000", "" + now.getEpochSecond());
    }
  }

  @Test
  void aMistypedColumnHasItsLineAndASuggestion() {
    assertThat(Cli.run("assess", product(""), "--sql", "SELECT n,\n  -- no\n  idd\nFROM t").err())
        .contains("--sql:3: there is no column `idd`. Did you mean `id`?");
  }

  @Test
  void blameFindsTheCheckThatMatters() {
    JsonNode first = Cli.json("blame", product(TOTAL), "--worlds", 2).tree().at("/checks/0");
    assertThat(first.get("name").asText()).isEqualTo("t.n.domain");
    assertThat(first.get("gain").asDouble()).isEqualTo(1);
  }

  @Test
  void figuresGiveTheTrueTotal() {
    JsonNode figure =
        Cli.json("figures", product(TOTAL), "--port", "total", "--worlds", 2)
            .tree()
            .at("/figures/0");
    assertThat(figure.get("observed").asDouble()).isEqualTo(13);
    assertThat(figure.get("expected").asDouble()).isCloseTo(21, within(1e-9));
  }

  @Test
  void whatIfDamagesAColumn() {
    Path product = new Folder(path).product(database.inPlace(), TOTAL);
    JsonNode trial =
        Cli.json(
                "whatif",
                product,
                "--column",
                "t.n",
                "--error",
                "scale:2",
                "--rate",
                "100%",
                "--worlds",
                2)
            .tree()
            .at("/trials/0");
    assertThat(trial.at("/ports/total/columns/0/bias").asDouble()).isCloseTo(1, within(1e-9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          memory        | Give CATALOG.SCHEMA
          a.b.c         | Give CATALOG.SCHEMA
          memory.absent | Schema 'absent' does not exist
          absent.absent | Catalog 'absent' does not exist
          tpch.tiny     | Name a schema in which this login may create and drop tables
          """)
  void aWrongScratchIsExplained(String scratch, String message) {
    Cli run =
        Cli.run(
            "assess",
            new Folder(path)
                .product(database.readerUrl(), "scratch: " + scratch + "\n" + INPUTS + TOTAL));
    assertThat(run.code()).isNotZero();
    assertThat(run.err()).contains("product.yaml:2", "`scratch`", message);
  }

  @Test
  @Timeout(180)
  void aRunDropsTheTablesOfDeadRunsAndNoOthers() throws Exception {
    long now = Instant.now().getEpochSecond();
    String elsewhere = "sunstone_00000000_1_1_%d_0";
    List<String> strangers = List.of(elsewhere.formatted(now - 3600), "sunstone_notes");
    Server.Database scratch =
        Server.TRINO.create(
            Sql.concat(strangers, elsewhere.formatted(now - 25 * 3600)).stream()
                .map(name -> "CREATE TABLE " + name + " (n INTEGER)")
                .toArray(String[]::new));
    Path product = new Folder(path).product(scratch.inPlace(), "");
    Process other =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-cp",
                System.getProperty("java.class.path"),
                StoringRun.class.getName(),
                product.toString())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(new Scanner(other.getInputStream(), UTF_8).findWithinHorizon("stored", 0))
          .isNotNull();
      try (Source meanwhile = open(product, Instant.now())) {
        assertThat(meanwhile.catalog().tables())
            .filteredOn(table -> table.schema().equals(scratch.name()))
            .map(Object::toString)
            .containsExactly("sunstone_notes");
      }
      assertThat(tables(scratch)).hasSize(3).containsAll(strangers);
    } finally {
      other.destroyForcibly().waitFor();
    }
    assertThat(tables(scratch)).hasSize(3);
    open(product, Instant.now()).close();
    assertThat(tables(scratch)).isEqualTo(strangers);
  }

  /** A run that has stored a table, and waits to be killed. */
  static final class StoringRun {
    private StoringRun() {}

    public static void main(String[] arguments) throws IOException {
      try (Source source = open(Path.of(arguments[0]), Instant.now())) {
        source.engine().store(select(lit(1).as("n")));
        System.out.println("stored");
        System.in.read();
      }
    }
  }

  /** A join without criteria compares every pair of rows. */
  @ParameterizedTest
  @EnumSource(names = {"INNER", "LEFT", "FULL"})
  void agreementIsAHashJoinEvenOfTwoTypes(JoinRelType type) {
    Relation table = new Relation.Table("t");
    Relation wider = select(col("n").asBigint().as("n"), col("s").asText().as("s")).from(table);
    try (Source source = open(product(""), Instant.now())) {
      String join =
          source
              .engine()
              .dialect()
              .print(
                  selectAll(table.as("l"))
                      .join(type, wider.as("r"), agree("l", "r", cols("n", "s"))));
      assertThat(Folder.query(database.ownerUrl(), "EXPLAIN " + join).get(0))
          .containsPattern("Join\\[criteria = \\([^()]* = [^()]*\\) AND \\([^()]* = ")
          .doesNotContain("CrossJoin");
    }
  }

  private Path product(String outputs) {
    return new Folder(path).product(database.inPlace(), INPUTS + outputs);
  }

  private static Source open(Path file, Instant now) {
    Product product = ProductReader.read(file);
    return Source.open(
        product.source(), product, now, Source.Copying.AT_ONCE, new Activity(), new Warnings());
  }

  private static List<String> tables(Server.Database schema) {
    return Folder.query(schema.ownerUrl(), "SHOW TABLES");
  }
}
