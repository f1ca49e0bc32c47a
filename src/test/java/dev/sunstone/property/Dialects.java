package dev.sunstone.property;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.Supplier;

/**
 * A level of {@link NestedQueries} in SQL that Calcite lacks. Each has the columns k, a, b, s and
 * v.
 */
final class Dialects {
  private static final List<String> BOTH =
      List.of(
          "SELECT p.k, unnest(ARRAY[p.a, p.k, p.a]) AS a, p.b, p.s, p.v FROM (%s) p",
          "SELECT p.k, p.a, n AS b, p.s, p.v FROM (%s) p, generate_series(2, CAST(p.k AS INTEGER))"
              + " AS g(n)",
          "SELECT n AS k, p.a, p.b, p.s, p.v FROM generate_series(1, 3) AS g(n) LEFT JOIN (%s) p ON"
              + " p.k = n",
          "SELECT p.k, p.a, (ARRAY(SELECT q.k FROM (%2$s) q WHERE q.s = p.s ORDER BY q.a DESC,"
              + " q.k))[1] AS b, p.s, p.v FROM (%1$s) p",
          "SELECT p.k, p.a, EXTRACT(HOUR FROM (TIMESTAMP '2026-01-31 20:00:00' + p.k * INTERVAL '1'"
              + " HOUR) AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'UTC') AS b, p.s, p.v FROM (%s) p",
          "WITH RECURSIVE w AS (%s), up AS (SELECT w.*, 1 AS n FROM w UNION ALL SELECT k, a, b, s,"
              + " v, n + 1 FROM up WHERE n < k AND n < 3) SELECT k, a, n AS b, s, v FROM up");
  private static final List<String> POSTGRES =
      List.of(
          "SELECT p.k, p.a, p.b, jsonb_build_object('x', jsonb_build_array(p.s)) -> 'x' ->> 0 AS s,"
              + " p.v FROM (%s) p",
          "SELECT p.* FROM (%s) p WHERE p.s COLLATE \"C\" < 'y'");
  private static final List<String> DUCKDB =
      List.of(
          "SELECT p.k, p.a, p.b, json_object('x', [p.s]) -> 'x' ->> 0 AS s, p.v FROM (%s) p",
          "SELECT * FROM (%s) p SEMI JOIN (%s) q ON p.k = q.k AND p.a <= q.a",
          "SELECT * FROM (%s) p ANTI JOIN (%s) q USING (k, s)",
          "SELECT p.k, p.a, q.a AS b, p.s, p.v FROM (%s) p ASOF JOIN (%s) q ON p.s = q.s AND p.a >="
              + " q.a",
          "SELECT p.k, p.a, q.k AS b, p.s, p.v FROM (%s) p ASOF LEFT JOIN (%s) q ON q.k > p.k",
          "SELECT * EXCLUDE (n) REPLACE (a + 1 AS a) RENAME (c AS b) FROM (SELECT k, a, b AS c, s,"
              + " v, 1 AS n FROM (%s))",
          "SELECT k, MAX(COLUMNS('^[absv]$')) FROM (%s) GROUP BY k",
          "SELECT k, x AS a, y AS b, 'x' AS s, v FROM (SELECT k, a, s, v FROM (%s)) PIVOT (SUM(a)"
              + " FOR s IN ('x', 'y'))",
          "SELECT k, n AS a, 1 AS b, what AS s, v FROM (UNPIVOT (SELECT k, a, b, v FROM (%s)) ON a,"
              + " b INTO NAME what VALUE n)",
          "FROM (%s) UNION ALL BY NAME SELECT v, s, b, a, k FROM (%s)");

  private static final List<String> TRINO =
      List.of(
          "SELECT p.k, n AS a, p.b, p.s, p.v FROM (%s) p CROSS JOIN UNNEST(ARRAY[p.a, p.k, p.a]) AS"
              + " g(n)",
          "SELECT n AS k, p.a, p.b, p.s, p.v FROM UNNEST(sequence(1, 3)) AS g(n) LEFT JOIN (%s) p"
              + " ON p.k = n",
          "SELECT p.k, transform(ARRAY[p.a, p.k], x -> x + 1)[1] AS a, p.b, p.s, p.v FROM (%s) p",
          "SELECT p.k, p.a, p.b, element_at(map(ARRAY['x'], ARRAY[p.s]), 'x') AS s, p.v FROM (%s)"
              + " p",
          "SELECT p.k, IF(p.a > 1, p.a, p.k) AS a, TRY(6 / CAST(p.k - 1 AS INTEGER)) AS b, p.s, p.v"
              + " FROM (%s) p",
          "SELECT p.* FROM (%s) p ORDER BY p.k FETCH FIRST 2 ROWS WITH TIES");

  private Dialects() {}

  /** Takes what gives a query that reads no outer row. */
  static String level(Dice dice, Flavour flavour, Supplier<String> inner) {
    List<String> levels =
        switch (flavour) {
          case DUCKDB -> Sql.concat(BOTH, DUCKDB);
          case POSTGRES -> Sql.concat(BOTH, POSTGRES);
          case TRINO -> TRINO;
        };
    return dice.of(levels).formatted(inner.get(), inner.get());
  }
}
