package dev.sunstone.cliffs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.sunstone.sql.Sql;
import dev.sunstone.support.Folder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * Ordinary products whose cost could grow much faster than they do. Each is written to a folder.
 */
public record Shapes(Path folder) {
  private static final String SALES_CHECKS =
      "inputs: {sales: {key: [id], checks: [{type: fullness, column: amount}]}}\n";

  /** Aggregates of one flagged table, each a CTE, inner-joined on their group. */
  public Path joinedAggregates(int aggregates, int rows) {
    return overSales(
        rows,
        "WITH "
            + list(
                aggregates,
                ", ",
                i ->
                    "a%d AS (SELECT shop, sum(amount * %d) AS total FROM sales WHERE id %% 7 <> %d GROUP BY shop)"
                        .formatted(i, i + 1, i % 7))
            + " SELECT a0.shop, "
            + list(aggregates, ", ", i -> "a%d.total AS total%1$d".formatted(i))
            + " FROM a0 "
            + list(aggregates - 1, " ", i -> "JOIN a%d ON a%1$d.shop = a0.shop".formatted(i + 1)));
  }

  /** One flagged table, joined to itself on its key so many times. */
  public Path selfJoins(int reads, int rows) {
    return overSales(
        rows,
        "SELECT s0.id, "
            + list(reads, " + ", i -> "s" + i + ".amount")
            + " AS total FROM sales s0 "
            + list(reads - 1, " ", i -> "JOIN sales s%d ON s%1$d.id = s0.id".formatted(i + 1)));
  }

  /** CTEs in a row, each a CASE that reads the one before it three times. */
  public Path chainedCases(int steps, int rows) {
    return overSales(
        rows,
        "WITH s0 AS (SELECT id, amount FROM sales), "
            + list(
                steps,
                ", ",
                i ->
                    "s%d AS (SELECT id, CASE WHEN amount > %d THEN amount - 1 ELSE amount + 1 END AS amount FROM s%d)"
                        .formatted(i + 1, 20 * i, i))
            + " SELECT id, amount FROM s"
            + steps
            + " WHERE amount > 300");
  }

  public Path runningTotal(int rows) {
    return overSales(rows, "SELECT id, sum(amount) OVER (ORDER BY id) AS so_far FROM sales");
  }

  public Path longOr(int terms, int rows) {
    return overSales(
        rows,
        "SELECT id FROM sales WHERE "
            + list(terms, " OR ", i -> "(amount = %d AND shop <> %d)".formatted(2 * i, i)));
  }

  public Path manyBranches(int branches, int rows) {
    return overSales(
        rows,
        list(
            branches,
            " UNION ALL ",
            i -> "SELECT id, amount FROM sales WHERE shop = %d AND amount > %d".formatted(i, i)));
  }

  public Path manyPorts(int ports, int rows) {
    return product(
        sales(rows),
        SALES_CHECKS,
        Sql.map(
            Util.range(ports),
            i ->
                "SELECT shop, sum(amount) AS total FROM sales WHERE id % 97 <> "
                    + i
                    + " GROUP BY shop"));
  }

  /** Every row of the port has a flagged cell. */
  public Path allSuspect(int rows) {
    return product(
        "CREATE TABLE sales AS SELECT i AS id, 'sale ' || i AS note, CASE WHEN i < %d THEN NULL ELSE i %% 100 END AS amount FROM range(%d) r(i)"
            .formatted(rows, rows + rows / 10),
        SALES_CHECKS,
        List.of("SELECT * FROM sales"));
  }

  /** Each column has a check, which flags one cell in a hundred. */
  public Path wideTable(int columns, int rows) {
    return wide(columns, rows, "SELECT * FROM wide");
  }

  public Path wideSums(int columns, int rows) {
    return wide(
        columns,
        rows,
        "SELECT id % 500 AS shop, "
            + list(columns, ", ", i -> "sum(v%d) AS s%1$d".formatted(i))
            + " FROM wide GROUP BY 1");
  }

  private Path wide(int columns, int rows, String sql) {
    return product(
        "CREATE TABLE wide AS SELECT i AS id, %s FROM range(%d) r(i)"
            .formatted(list(columns, ", ", c -> spoilt(c, "% 1000") + " AS v" + c), rows),
        "inputs: {wide: {key: [id], checks: ["
            + list(columns, ", ", c -> "{type: fullness, column: v" + c + "}")
            + "]}}\n",
        List.of(sql));
  }

  private Path overSales(int rows, String sql) {
    return product(sales(rows), SALES_CHECKS, List.of(sql));
  }

  private static String sales(int rows) {
    return "CREATE TABLE sales AS SELECT i AS id, CAST(i %% 400 AS INTEGER) AS shop, %s AS amount FROM range(%d) r(i)"
        .formatted(spoilt(0, "% 1000"), rows);
  }

  private static String spoilt(int column, String range) {
    return "CASE WHEN hash(hash(i, %d)) %% 100 > 0 THEN CAST(hash(hash(%1$d, i, 1)) %s AS INTEGER) END"
        .formatted(column, range);
  }

  /** A product's folder is named after all that is in it, so one that is there already is kept. */
  Path product(String table, String inputs, List<String> ports) {
    String yaml =
        inputs
            + "outputs:\n"
            + list(
                ports.size(), "", i -> "  p" + i + ":\n    sql: |\n      " + ports.get(i) + "\n");
    Folder own =
        new Folder(
            folder.resolve(
                "shape-"
                    + Hashing.sha256()
                        .hashString(table + yaml, UTF_8)
                        .toString()
                        .substring(0, 12)));
    Path data = own.path().toAbsolutePath().resolve("data.duckdb");
    Path product = own.product("jdbc:duckdb:" + data, yaml);
    if (!Files.exists(data)) {
      Folder.execute("jdbc:duckdb:" + data, table);
    }
    return product;
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }
}
