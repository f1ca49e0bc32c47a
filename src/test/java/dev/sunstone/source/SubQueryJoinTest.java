package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Product;
import dev.sunstone.product.ProductReader;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A check's sub-query costs a join in PostgreSQL, and means what it did. */
class SubQueryJoinTest {
  /** No order has the key 99, which the ledger has twice and with a rate of 0. */
  private static final String[] TABLES = {
    "CREATE TABLE orders (id int, amount int, kind text, ref text)",
    "INSERT INTO orders VALUES (1, 10, 'a', '1'), (2, 20, 'b', '2'), (3, 30, 'a', 'x'),"
        + " (4, 0, NULL, '4'), (NULL, 5, 'b', NULL), (2, 21, 'a', '2')",
    "CREATE TABLE ledger (id bigint, paid int, kind text, rate int)",
    "INSERT INTO ledger VALUES (1, 10, 'a', 1), (2, 21, 'a', 1), (3, NULL, NULL, 2),"
        + " (99, 1, 'a', 0), (99, 2, 'a', 0), (NULL, 7, 'b', 1)",
    "CREATE TABLE parts (order_id int, price int, seq int)",
    "INSERT INTO parts VALUES (1, 4, 1), (1, 6, 2), (2, 20, 2), (2, 3, 1), (7, 1, 1)",
  };

  private static Server.Database database;

  @TempDir Path path;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1 | (SELECT paid FROM ledger l WHERE l.id = orders.id)
          1 | SELECT paid AS p FROM public.ledger WHERE (public.orders.id = id AND (kind = orders.kind))
          1 | coalesce((SELECT coalesce(paid, -1) FROM ledger WHERE id = orders.id), amount)
          1 | (SELECT 1 FROM ledger WHERE id BETWEEN 2 AND 3 AND id = orders.id + 1)
          1 | (SELECT paid FROM ledger WHERE id = orders.id AND orders.amount = 10)
          1 | (SELECT count(*) FROM parts WHERE order_id = id)
          1 | (SELECT count(*) FROM parts WHERE order_id = id GROUP BY order_id)
          1 | (SELECT coalesce(sum(price), 0) + 1 FROM parts WHERE order_id = id AND (seq = 1 OR price > 9))
          1 | (SELECT price FROM parts WHERE order_id = id ORDER BY seq DESC LIMIT 1)
          1 | (SELECT max(amount) FROM orders o WHERE o.kind = orders.kind)
          1 | (SELECT sum(price * paid) FROM parts JOIN ledger l ON l.id = order_id WHERE l.id = orders.id)
          1 | (SELECT n FROM (SELECT order_id, max(price) AS n FROM parts GROUP BY 1) p WHERE order_id = id)
          1 | (SELECT to_json(paid) FROM ledger WHERE id = orders.id)
          1 | (SELECT paid FROM ledger WHERE id = orders.id) IN (SELECT amount FROM orders)
          2 | (SELECT paid FROM ledger WHERE id = orders.id) - (SELECT min(price) FROM parts WHERE order_id = id)
          0 | (SELECT count(*) FROM ledger WHERE id <= orders.id)
          0 | (SELECT count(*) FROM ledger WHERE id = orders.id AND paid > 0 OR rate = 0)
          0 | (SELECT count(*) FROM ledger WHERE NOT id = orders.id)
          0 | (SELECT count(*) FROM ledger WHERE id = orders.id IS NOT TRUE)
          0 | (SELECT count(*) FROM ledger WHERE CASE WHEN rate = 1 AND id = orders.id AND TRUE THEN FALSE ELSE TRUE END)
          0 | (SELECT count(*) FROM ledger WHERE paid = amount + id)
          0 | (SELECT count(*) FROM ledger orders WHERE paid = amount + orders.id)
          0 | (SELECT count(*) FROM ledger WHERE (id, kind) = (orders.id, orders.kind))
          1 | (SELECT count(*) FROM parts amount WHERE order_id = id AND amount::text = '10')
          0 | (SELECT paid + amount FROM ledger WHERE id = orders.id)
          0 | (SELECT row_number() OVER () FROM ledger WHERE id = orders.id)
          0 | (SELECT -seq AS seq FROM parts WHERE order_id = id ORDER BY seq LIMIT 1)
          0 | (SELECT price FROM parts WHERE order_id = id ORDER BY 1 DESC LIMIT 1)
          0 | (SELECT sum(price) FROM parts WHERE order_id = id HAVING count(*) > 2)
          0 | 4 IN ((SELECT price FROM parts WHERE order_id = id))
          0 | (SELECT paid / rate FROM ledger WHERE id = orders.id)
          0 | CASE WHEN ref <> 'x' THEN (SELECT paid FROM ledger WHERE id = ref::int) END
          """)
  void aJoinGivesEachRowWhatItsSubQueryGave(int lookups, String value) {
    try (Source source = open()) {
      Table orders = source.catalog().resolve(List.of("orders"), "public").orElseThrow();
      Joined joined = source.joined(orders, source.reach(value));

      assertThat(values(source, orders, joined))
          .isEqualTo(values(source, orders, new Joined(source.value(value), List.of())));
      assertThat(joined.lookups()).hasSize(lookups);
    }
  }

  @Test
  void severalRowsFailOnceTheirKeyIsLookedUp() {
    try (Source source = open()) {
      Table orders = source.catalog().resolve(List.of("orders"), "public").orElseThrow();
      Joined joined = source.joined(orders, "(SELECT price FROM parts WHERE order_id = id)");

      assertThat(joined.lookups()).hasSize(1);
      assertThatThrownBy(() -> values(source, orders, joined))
          .hasMessageContaining("more than one row returned by a subquery");
    }
  }

  @Test
  void noSubPlanRunsForEachRow() {
    try (Source source = open()) {
      Table orders = source.catalog().resolve(List.of("orders"), "public").orElseThrow();
      List<Text> conditions =
          Sql.map(
              List.of(
                  "amount = (SELECT paid FROM ledger l WHERE l.id = orders.id)",
                  "amount <= (SELECT paid FROM ledger l WHERE l.id = orders.id)",
                  "amount = (SELECT sum(price) FROM parts WHERE order_id = id)"),
              sql -> new Text(sql, Place.option("test")));
      Relation tested = source.verdicts(orders, conditions).on(List.of(0, 1, 2));
      String sql = ((RemoteEngine) source.engine()).binding(tested, RemoteEngine.Bound::sql);
      String plan = String.join("\n", Folder.query(database.readerUrl(), "EXPLAIN ANALYZE " + sql));

      assertThat(plan).doesNotContainPattern("SubPlan.*\n.*loops=").containsOnlyOnce("on ledger");
      assertThat(source.engine().describe(tested)).hasSize(4 + 3);
    }
  }

  @Test
  void postgresFlagsWhatDuckDbDoes() {
    String product =
        """
        inputs:
          orders:
            checks:
              - {type: consistency, name: paid, column: amount, condition: "amount = (SELECT paid FROM ledger l WHERE l.id = orders.id)"}
              - {type: consistency, name: parts, column: kind, where: amount < 30, condition: "(SELECT count(*) FROM parts WHERE order_id = id) > 0"}
          parts: {where: order_id > 1}
        outputs:
          all: {sql: SELECT * FROM orders}
        """;
    Folder folder = new Folder(path);
    Folder.execute("jdbc:duckdb:" + path.resolve("shop.duckdb"), TABLES);
    Cli embedded = Cli.json("assess", folder.product("jdbc:duckdb:shop.duckdb", product));
    Cli inPlace = Cli.json("assess", folder.product(database().readerUrl(), product), "--trace");

    assertThat(inPlace.flagged()).isEqualTo(embedded.flagged()).containsValues(1L, 3L);
    assertThat(Cli.counts(inPlace.port())).isEqualTo(Cli.counts(embedded.port()));
    assertThat(inPlace.err()).contains("$lookup");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SQLite", "MariaDB"})
  void aCopiedSourceIndexesTheTableThatItLooksUp(String vendor) {
    String url = "jdbc:sqlite:" + path.resolve("shop.db");
    if (vendor.equals("SQLite")) {
      Folder.execute(url, TABLES);
    } else {
      url = Server.MARIADB.create(TABLES).readerUrl();
    }
    String product =
        """
        inputs:
          orders:
            checks: [{type: consistency, column: amount, condition: "amount = (SELECT paid FROM ledger WHERE id = orders.id)"}]
        outputs:
          all: {sql: SELECT * FROM orders}
        """;
    Cli run = Cli.json("assess", new Folder(path).product(url, product), "--trace");

    assertThat(run.flagged()).containsValue(1L);
    assertThat(run.err()).contains("LIMIT " + Long.MAX_VALUE);
  }

  private static List<String> values(Source source, Table table, Joined joined) {
    Select rows =
        select(col("id"), col("amount"), joined.value().as("v"))
            .from(source.rows(table).as(table.name()));
    return source
        .engine()
        .list(joined.addTo(rows).orderBy(col("amount")), row -> Engine.cells(row, 1, 3).toString());
  }

  private Source open() {
    Product product = ProductReader.read(new Folder(path).product(database().readerUrl(), ""));
    return Source.open(
        product.source(),
        product,
        Instant.now(),
        Source.Copying.AT_ONCE,
        new Activity(),
        new Warnings());
  }

  private static synchronized Server.Database database() {
    if (database == null) {
      database = Server.POSTGRES.create(TABLES);
    }
    return database;
  }
}
