package dev.sunstone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.analysis.Assessor;
import dev.sunstone.analysis.assess.Progress;
import dev.sunstone.analysis.assess.Settings;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.ProductReader;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.calcite.adapter.java.ReflectiveSchema;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.config.Lex;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.RelBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Java API. */
class SunstoneTest {
  private static final String CHECKS =
      "inputs: {t: {key: [id], checks: [{type: fullness, column: amount}]}}\n";
  private static final String[] TABLE = {
    "CREATE TABLE t (id int, amount int, city varchar(9))",
    "INSERT INTO t VALUES (1, 5, 'é'), (2, NULL, 'é'), (3, 5, 'b'), (4, 5, NULL)"
  };

  @TempDir Path path;

  @Test
  void aFileGivesWhatTheCommandLineDoes() {
    Path shop = Path.of("models/shop/product.yaml");
    Report report =
        Sunstone.load(shop).withWorlds(9).withSeed(4).withParameter("since", "2026-02-01").assess();
    Cli run = Cli.json("assess", shop, "--worlds", 9, "--seed", 4, "--param", "since=2026-02-01");

    // A parallel sum of doubles may differ in its last digits.
    String lastDigits = "(\\.\\d{10})\\d+";
    assertThat(report.toJson().replaceAll(lastDigits, "$1"))
        .isEqualTo(run.out().replaceAll(lastDigits, "$1"));
    assertThat(report.quality().orElseThrow().low())
        .hasValue(run.tree().at("/interval/0").asDouble());
    assertThat(report.ports().get(0).counts().orElseThrow().missed())
        .isEqualTo(run.tree().at("/ports/0/missed").asDouble());
    assertThatThrownBy(() -> Sunstone.load(path.resolve("none.yaml")))
        .isInstanceOf(SunstoneException.class)
        .hasMessageContaining("there is no file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POSTGRES",
        "MARIADB",
        "jdbc:sqlite::memory:",
        "jdbc:duckdb:",
        "jdbc:hsqldb:mem:lent"
      })
  void aPooledConnectionIsReadAndGoesBackAsItCame(String database) throws Exception {
    try (Connection connection =
            DriverManager.getConnection(
                database.startsWith("jdbc:")
                    ? database
                    : Server.valueOf(database).create().ownerUrl());
        Statement statement = connection.createStatement()) {
      for (String sql : TABLE) {
        statement.execute(sql);
      }
      String setting =
          Map.of("POSTGRES", "SHOW jit", "MARIADB", "SELECT @@time_zone")
              .getOrDefault(database, "VALUES (1)");
      Callable<String> state =
          () ->
              Engine.all(statement.executeQuery(setting), row -> row.getString(1))
                  + " "
                  + connection.getAutoCommit()
                  + connection.isReadOnly()
                  + connection.getTransactionIsolation();
      String before = state.call();

      Report report =
          Sunstone.parse(
                  CHECKS + "outputs: {p: {sql: SELECT id FROM t WHERE amount > 1}}",
                  pool(connection))
              .assess();

      assertThat(report.ports().get(0).counts())
          .as("%s", report)
          .hasValue(new RowCounts(3, 0, 1, 0));
      assertThat(state.call()).isEqualTo(before);
      assertThat(statement.executeUpdate("DELETE FROM t")).isEqualTo(4);
    }
  }

  /** The lost amount is 5. The caller's table has its columns in another order. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM t WHERE city = 'é'                                              | 1 1 0 0
          SELECT id FROM t WHERE amount / 2 = 2                                         | 3 0 1 0
          SELECT city FROM t GROUP BY city HAVING avg(id) = 1 AND sum(amount) = 10      | 0 0 1 0
          SELECT a.id FROM t a JOIN t b ON a.amount = b.amount WHERE b.id = 1           | 3 0 1 0
          SELECT id FROM t WHERE id IN (SELECT amount / 2 FROM t WHERE city = 'é' AND id > 1) | 0 0 1 0
          SELECT id FROM t o WHERE NOT EXISTS (SELECT 1 FROM t WHERE amount = o.amount) | 0 0 0 1
          SELECT id, sum(amount) OVER (ORDER BY id) AS so_far FROM t                    | 1 3 0 0
          SELECT id, amount FROM t ORDER BY city DESC, id LIMIT 2                       | 2 0 0 0
          SELECT id FROM t WHERE amount IN (5, 7) AND CAST(id AS VARCHAR(3)) LIKE '2%'  | 0 0 1 0
          SELECT id FROM t WHERE amount > 1 EXCEPT SELECT id + 1 FROM t WHERE id > 1    | 1 0 1 0
          """)
  void aCallersPlanIsTracked(String sql, String counts) throws Exception {
    String own = "jdbc:hsqldb:mem:" + path.getFileName();
    Folder.execute(own, "CREATE TABLE t (city varchar(9), amount int, id int)");
    SchemaPlus root = Frameworks.createRootSchema(true);
    SchemaPlus schema =
        root.add(
            "shop",
            JdbcSchema.create(
                root, "shop", JdbcSchema.dataSource(own, null, "SA", ""), null, "PUBLIC"));
    Planner planner =
        Frameworks.getPlanner(
            Frameworks.newConfigBuilder()
                .defaultSchema(schema)
                .parserConfig(SqlParser.config().withLex(Lex.MYSQL_ANSI))
                .build());
    RelNode plan = planner.rel(planner.validate(planner.parse(sql))).project();
    Path product =
        new Folder(path)
            .table("t", "id,amount,city", "1,5,é", "2,,é", "3,5,b", "4,5,")
            .product(CHECKS);

    Report report = Sunstone.load(product).track(plan);

    TrackedNode port = report.ports().get(0).plan().orElseThrow();
    double[] expected = Stream.of(counts.split(" ")).mapToDouble(Double::parseDouble).toArray();
    assertThat(port.counts())
        .hasValue(new RowCounts(expected[0], expected[1], expected[2], expected[3]));
    assertThat(port.inputs()).isNotEmpty();
    assertThat(
            new Assessor(new Activity(), new Warnings(), Progress.UNHEARD)
                .track(ProductReader.read(product), Settings.DEFAULT, plan)
                .quality())
        .as("with no SQL")
        .isEqualTo(report.quality().orElseThrow().estimate());
    assertBehavesAsCalcitesOwn(port.rel());
    assertThat(report.warnings()).isEmpty();
  }

  @Test
  void aSchemaInMemoryIsASource() {
    SchemaPlus root = Frameworks.createRootSchema(true);
    root.add("shop", new ReflectiveSchema(new Shop()));
    Sunstone product =
        Sunstone.over(
            root,
            CHECKS.replace("{t:", "{shop.t:")
                + "outputs: {p: {sql: 'SELECT a.id FROM shop.t a LEFT JOIN shop.t b ON b.id ="
                + " a.amount WHERE a.amount > 1'}}");
    Report.Port port = product.explain().ports().get(0);
    assertThat(port.counts()).as("%s", port.error()).hasValue(new RowCounts(1, 0, 1, 0));
    assertBehavesAsCalcitesOwn(port.plan().orElseThrow().rel());

    RelBuilder plan =
        RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(root).build())
            .scan("shop", "t");
    assertThat(
            product
                .track(plan.aggregate(plan.groupKey(), plan.sum(plan.field("amount"))).build())
                .ports()
                .get(0)
                .counts())
        .hasValue(new RowCounts(0, 1, 0, 0));
  }

  @Test
  void aNodeWithNoTrackedOperatorGoesByItsSql() {
    SchemaPlus root = Frameworks.createRootSchema(true);
    SchemaPlus shop = root.add("shop", new ReflectiveSchema(new Shop()));
    RelBuilder plan =
        RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(shop).build()).scan("t");
    HepPlanner toCalc =
        new HepPlanner(HepProgram.builder().addRuleInstance(CoreRules.FILTER_TO_CALC).build());
    toCalc.setRoot(plan.filter(plan.greaterThan(plan.field("amount"), plan.literal(1))).build());
    assertThat(Sunstone.over(shop, CHECKS).track(toCalc.findBestExp()).ports().get(0).counts())
        .hasValue(new RowCounts(1, 0, 1, 0));
  }

  /** Calcite reads its public fields as tables. */
  public static final class Shop {
    public final Sale[] t = {new Sale(1, 5), new Sale(2, null)};
  }

  /** A row of that. */
  public static final class Sale {
    public final int id;
    public final Integer amount;

    Sale(int id, Integer amount) {
      this.id = id;
      this.amount = amount;
    }
  }

  /**
   * A planner merges the nodes that have one digest, so a digest that says too little changes the
   * plan.
   */
  private static void assertBehavesAsCalcitesOwn(RelNode plan) {
    String printed = RelOptUtil.toString(plan);
    assertThat(printed).startsWith("Port(").contains("Scan(");
    assertThat(plan.copy(plan.getTraitSet(), plan.getInputs()).getRelDigest())
        .isEqualTo(plan.getRelDigest());
    HepPlanner planner =
        new HepPlanner(HepProgram.builder().addRuleInstance(CoreRules.FILTER_MERGE).build());
    planner.setRoot(plan);
    assertThat(RelOptUtil.toString(planner.findBestExp()))
        .isEqualTo(printed)
        .isEqualTo(RelOptUtil.toString(plan));
  }

  @Test
  void theDocsShowTheExampleThatCiRuns() throws IOException {
    assertThat(Files.readString(Path.of("docs/java.md")))
        .contains(Files.readString(Path.of("examples/java/src/main/java/Example.java")));
  }

  /** Hands out one connection, which stays open when it is closed. */
  private static DataSource pool(Connection connection) {
    Object lent =
        Proxy.newProxyInstance(
            Connection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (self, method, arguments) -> {
              try {
                return method.getName().equals("close")
                    ? null
                    : method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return (DataSource)
        Proxy.newProxyInstance(
            DataSource.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (self, method, arguments) -> lent);
  }
}
