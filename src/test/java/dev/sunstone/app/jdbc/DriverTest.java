package dev.sunstone.app.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.support.Folder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sqlline.SqlLine;

/** What a JDBC client gets. Row 2 has lost an amount, which can only have been 5. */
class DriverTest {
  @TempDir Path path;

  @ParameterizedTest
  @EnumSource
  void aSelectGivesItsLabelledRows(Door door) throws SQLException {
    try (Door.Open open = door.open(product())) {
      assertThat(open.rows("SELECT id, amount FROM t ORDER BY t.id DESC"))
          .containsExactly("3 5 found  1.0", "2 null found amount 1.0", "1 5 found  1.0");
      assertThat(open.rows("SELECT id FROM t WHERE amount > 1;"))
          .containsExactly("2 missed  1.0", "1 found  1.0", "3 found  1.0");
      assertThat(open.rows("SELECT sum(amount) AS n FROM t")).containsExactly("10 found n 1.0");
      assertThat(open.rows("SELECT n FROM ports.total"))
          .as("the port's tolerance")
          .containsExactly("10 found  1.0");
      assertThatThrownBy(() -> open.rows("SELECT id FROM t WHERE _type = 'missed'"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("filter in the client");
    }
  }

  @ParameterizedTest
  @EnumSource
  void valuesKeepTheirTypesBothWays(Door door) throws SQLException {
    try (Door.Open open = door.open(product());
        PreparedStatement select =
            open.connection()
                .prepareStatement(
                    "SELECT day, CAST(? AS DECIMAL(20,2)) AS d, ? AS s, ? AS b, ? AS moment, ? AS"
                        + " nothing, 0.1e0 AS f, 'nan'::DOUBLE AS nan, 1099511627776 AS n FROM t"
                        + " WHERE day > ? AND id >= ? AND '?' <> ''")) {
      select.setBigDecimal(1, new BigDecimal("123456789012345678.10"));
      select.setString(2, "'); DROP TABLE t; -- ж");
      select.setBoolean(3, true);
      select.setTimestamp(4, Timestamp.valueOf("2026-03-04 05:06:07.089"));
      select.setNull(5, Types.INTEGER);
      select.setDate(6, Date.valueOf("2026-01-02"));
      select.setLong(7, 1);
      ResultSet row = select.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(row.getDate("day")).isEqualTo(Date.valueOf("2026-01-03"));
      assertThat(row.getBigDecimal("d")).isEqualTo("123456789012345678.10");
      assertThat(row.getString("s")).isEqualTo("'); DROP TABLE t; -- ж");
      assertThat(row.getBoolean("b")).isTrue();
      assertThat(row.getTimestamp("moment"))
          .isEqualTo(Timestamp.valueOf("2026-03-04 05:06:07.089"));
      assertThat(row.getObject("nothing")).isNull();
      assertThat(row.getDouble("f")).isEqualTo(0.1);
      assertThat(row.getString("nan")).isEqualTo("nan");
      assertThat(row.getLong("n")).isEqualTo(1L << 40);
      assertThat(row.next()).isFalse();

      select.setObject(
          6, door == Door.DIRECT ? LocalDate.of(2026, 1, 1) : Date.valueOf("2026-01-01"));
      assertThat(Door.lines(select.executeQuery(), "day"))
          .containsExactly("2026-01-02", "2026-01-03");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLongResultComesWholeOrUpToMaxRows(Door door) throws SQLException {
    try (Door.Open open = door.open(product());
        Statement statement = open.connection().createStatement()) {
      String sql = "(SELECT i FROM range(2500) r(i) ORDER BY 1 DESC)";
      assertThat(open.rows(sql)).hasSize(2500).doesNotHaveDuplicates();
      statement.setMaxRows(2);
      assertThat(Door.lines(statement.executeQuery(sql), "i")).containsExactly("2499", "2498");
    }
  }

  @ParameterizedTest
  @EnumSource
  void explainGivesTheTrackedPlan(Door door) throws SQLException {
    try (Door.Open open = door.open(product());
        Statement statement = open.connection().createStatement()) {
      assertThat(open.rows("explain plan for SELECT id FROM t WHERE amount > 1"))
          .singleElement()
          .asString()
          .containsSubsequence("Port", "FilterBoolean  amount > 1", "Scan  t");
      assertThat(
              Door.lines(
                  statement.executeQuery("EXPLAIN ANALYZE SELECT id FROM t WHERE amount > 1"),
                  "operator",
                  "different",
                  "missed"))
          .contains("Scan 1.0 0.0", "FilterBoolean 0.0 1.0");
    }
  }

  @ParameterizedTest
  @EnumSource
  void metadataListsTablesAndPorts(Door door) throws SQLException {
    try (Door.Open open = door.open(product())) {
      DatabaseMetaData meta = open.connection().getMetaData();
      assertThat(
              Door.lines(
                  meta.getTables(null, null, "%", null), "TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE"))
          .containsExactly("main t TABLE", "ports total VIEW");
      assertThat(Door.lines(meta.getColumns(null, null, "T%", "%"), "COLUMN_NAME", "TYPE_NAME"))
          .containsExactly("id BIGINT", "amount BIGINT", "day DATE", "n DECIMAL");
      if (door == Door.DIRECT) {
        assertThat(Door.lines(meta.getPrimaryKeys(null, "main", "t"), "COLUMN_NAME"))
            .containsExactly("id");
      }
      assertThat(Door.lines(meta.getSchemas(), "TABLE_SCHEM")).containsExactly("main", "ports");
      assertThat(Door.lines(meta.getTypeInfo(), "TYPE_NAME")).contains("DATE");
      assertThat(meta.getIndexInfo(null, "main", "t", false, true).next()).isFalse();
      assertThat(
              open.connection()
                  .prepareStatement("SELECT id FROM t WHERE id = ?")
                  .getMetaData()
                  .getColumnLabel(4))
          .isEqualTo("_coef");
    }
  }

  @ParameterizedTest
  @EnumSource
  void warningsReachTheClient(Door door) throws SQLException {
    try (Door.Open open = door.open(product());
        Statement statement = open.connection().createStatement()) {
      ResultSet rows =
          statement.executeQuery(
              door == Door.JSON
                  ? "SELECT to_days(id) AS span FROM t ORDER BY 1"
                  : "SELECT id FROM t ORDER BY day");
      if (door == Door.DIRECT) {
        assertThat(statement.getWarnings().getMessage()).contains("not sorted");
        assertThat(rows.getWarnings().getMessage()).contains("not sorted");
      }
      assertThat(open.rows("SHOW WARNINGS"))
          .singleElement()
          .asString()
          .startsWith("order-not-kept");
    }
  }

  @Test
  void theUrlTakesOptionsAndAStatementATimeout() throws SQLException {
    String url = "jdbc:sunstone:" + product();
    try (Connection connection = DriverManager.getConnection(url + ";worlds=8;param.least=3");
        Statement statement = connection.createStatement()) {
      assertThat(Door.lines(statement.executeQuery("SELECT id FROM t"), "id")).containsExactly("3");
      statement.setQueryTimeout(1);
      assertThatThrownBy(
              () -> statement.executeQuery("SELECT sum(hash(n)) FROM range(1000000000000000) r(n)"))
          .hasMessageContaining("longer than 1 second");
    }
    assertThatThrownBy(() -> DriverManager.getConnection(url + ";wordls=8"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("Did you mean `worlds`?");
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "JSON"})
  void sqlLineBrowsesAndQueriesTheDemo(Door door) throws Exception {
    try (Door.Open open = door.open(Path.of("models/shop/product.yaml"))) {
      Path script =
          new Folder(path)
              .write(
                  "script.sql",
                  "!tables\n"
                      + "!columns orders\n"
                      + "!primarykeys orders\n"
                      + "SELECT * FROM revenue_by_city;\n"
                      + "EXPLAIN PLAN FOR SELECT * FROM large_orders;\n");
      ByteArrayOutputStream shown = new ByteArrayOutputStream();
      SqlLine client = new SqlLine();
      client.setOutputStream(shown);
      client.setErrorStream(shown);
      SqlLine.Status status =
          client.begin(
              new String[] {
                "-u",
                open.url(),
                "-n",
                "",
                "-p",
                "",
                "--outputformat=csv",
                "--historyfile=" + path.resolve("history"),
                "--run=" + script
              },
              new ByteArrayInputStream(new byte[0]),
              false);

      assertThat(shown.toString(UTF_8))
          .contains(
              "'ports','late_deliveries','VIEW'",
              "'orders','placed_on'",
              "'Kestrel Bay','7342.02','found','revenue','1.0'",
              "FilterBoolean")
          .doesNotContain("Error");
      assertThat(status).isEqualTo(SqlLine.Status.OK);
    }
  }

  @Test
  void sixteenClientsAtOnceEachGetTheirOwnRows() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try (ProductServer server = Door.serve(product())) {
      CyclicBarrier together = new CyclicBarrier(16);
      List<Future<List<String>>> answers =
          threads.invokeAll(
              IntStream.range(0, 16)
                  .<Callable<List<String>>>mapToObj(
                      i ->
                          () -> {
                            try (Connection connection =
                                    DriverManager.getConnection(Door.url(server));
                                PreparedStatement select =
                                    connection.prepareStatement(
                                        "SELECT sum(amount) + ? AS n FROM t")) {
                              select.setInt(1, i);
                              together.await();
                              return Door.lines(select.executeQuery());
                            }
                          })
                  .toList());
      for (int i = 0; i < 16; i++) {
        assertThat(answers.get(i).get()).containsExactly((10 + i) + " found n 1.0");
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private Path product() {
    return new Folder(path)
        .table("t", "id,amount,day", "1,5,2026-01-01", "2,,2026-01-02", "3,5,2026-01-03")
        .product(
            """
            params: {least: 0}
            inputs:
              t: {key: [id], where: id >= :least, checks: [{type: fullness, column: amount}]}
            outputs:
              total: {sql: SELECT sum(amount) AS n FROM t, tolerance: {n: 5}}
            """);
  }
}
