package dev.sunstone.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.sunstone.support.Cli;
import dev.sunstone.support.Folder;
import dev.sunstone.support.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schemas of one model file, in different places. */
public class SeveralSourcesTest {
  private static final String[] ORDERS = {
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, amount INTEGER)",
    "INSERT INTO orders VALUES (1, 1, 10), (2, 1, NULL), (3, 2, 30), (4, 3, 45), (5, 9, 10)"
  };
  private static final String[] CUSTOMERS = {
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, zip INTEGER)",
    "INSERT INTO customers VALUES (1, 10), (2, 20), (3, NULL)"
  };
  private static final String PRODUCT =
      """
      inputs:
        shop.orders: {checks: [{type: fullness, column: amount}, {type: reference, column: customer, to: crm.customers.id, fault: child}]}
        crm.customers: {checks: [{type: fullness, column: zip}]}
      outputs:
        by_town:
          sql: |
            SELECT town, SUM(amount) AS total
            FROM shop.orders o JOIN crm.customers c ON c.id = o.customer JOIN maps.towns t ON t.zip = c.zip
            WHERE amount > 10 GROUP BY town
      """;

  @TempDir Path path;

  /** What Calcite's reflective adapter shows as a schema. */
  public static final class Atlas {
    public final Town[] towns = {new Town(10, "Ely"), new Town(20, "Rye")};
  }

  /** A row of that schema. */
  public static final class Town {
    public final int zip;
    public final String town;

    Town(int zip, String town) {
      this.zip = zip;
      this.town = town;
    }
  }

  @Test
  void twoServersAndAFileGiveTheCountsOfOneDatabase() {
    new Folder(path).table("towns", "zip,town", "10,Ely", "20,Rye");
    Cli apart =
        assess(
            jdbc("shop", Server.POSTGRES.create(ORDERS).readerUrl()),
            jdbc("crm", Server.MARIADB.create(CUSTOMERS).readerUrl()),
            "{name: 'maps', type: 'custom', factory:"
                + " 'org.apache.calcite.adapter.file.FileSchemaFactory', operand: {directory:"
                + " 'data'}}");
    assertThat(apart.warnings()).as(apart.err()).containsExactly("no-snapshot");
    assertThat(apart.port()).isEqualTo(together());
  }

  @Test
  void anotherAdapterIsReadThroughCalcite() {
    String url = "jdbc:sqlite:" + path.resolve("shop.db");
    Folder.execute(url, ObjectArrays.concat(ORDERS, CUSTOMERS, String.class));
    Cli apart =
        assess(
            jdbc("shop", url),
            jdbc("crm", url),
            "{name: 'maps', type: 'custom', factory:"
                + " 'org.apache.calcite.adapter.java.ReflectiveSchema$Factory', operand: {class: '"
                + Atlas.class.getName()
                + "'}}");
    assertThat(apart.port()).as(apart.err()).isEqualTo(together());
  }

  @Test
  void twoDatabasesMayHaveTablesOfOneName() {
    String shop = "jdbc:sqlite:" + path.resolve("shop.db");
    String crm = "jdbc:sqlite:" + path.resolve("crm.db");
    Folder.execute(shop, ORDERS[0], ORDERS[1], CUSTOMERS[0], "CREATE TABLE zip (n INTEGER)");
    Folder.execute(
        crm,
        CUSTOMERS[0],
        CUSTOMERS[1],
        ORDERS[0],
        "CREATE TABLE towns (zip INTEGER, town TEXT)",
        "INSERT INTO towns VALUES (10, 'Ely'), (20, 'Rye')");
    assertThat(assess(jdbc("shop", shop), jdbc("crm", crm), jdbc("maps", crm)).port())
        .isEqualTo(together());
  }

  private JsonNode together() {
    String url = "jdbc:duckdb:" + path.resolve("all.duckdb");
    Folder.execute(
        url,
        ORDERS[0],
        ORDERS[1],
        CUSTOMERS[0],
        CUSTOMERS[1],
        "CREATE TABLE towns AS FROM (VALUES (10, 'Ely'), (20, 'Rye')) t(zip, town)");
    JsonNode port = assess(jdbc("shop", url), jdbc("crm", url), jdbc("maps", url)).port();
    assertThat(port.get("missed").asDouble()).isPositive();
    return port;
  }

  private Cli assess(String... schemas) {
    new Folder(path)
        .write("model.json", "{version: '1.0', schemas: [" + String.join(", ", schemas) + "]}");
    return Cli.json(
        "assess", new Folder(path).write("product.yaml", "source: model.json\n" + PRODUCT));
  }

  private static String jdbc(String name, String url) {
    return "{name: '" + name + "', type: 'jdbc', jdbcUrl: '" + url + "'}";
  }
}
