package dev.sunstone.eval.compare;

import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Sql;
import java.util.List;

/**
 * The rows that only one of the observed result and a reference has. A row that both have is
 * similar.
 *
 * @param masked a query of each such row's columns, whether it is {@code observed}, and the mask of
 *     the {@code worlds} that lack it if it is, and that have it if not
 * @param inWorlds a query of the same for each of those worlds, with its number {@code world} and
 *     its {@code bit}
 * @param parts columns that keep rows apart, as the key does
 */
record Unshared(String masked, String inWorlds, List<String> parts) {
  /** Of a relation with columns by position and a mask. */
  static Unshared of(Dialect dialect, Masks masks, String relation, int width) {
    String columns = Sql.clause(",", Sql.columns(width));
    String masked =
        "SELECT (m & 1) = 1 AS observed, CASE WHEN (m & 1) = 1 THEN %s - m ELSE m END AS worlds%s FROM %s WHERE m <> %1$s"
            .formatted(masks.full(), columns, relation);
    return new Unshared(
        masked,
        "SELECT world, w.bit, observed%s FROM (%s) AS unshared JOIN %s AS w ON (worlds & w.bit) <> 0"
            .formatted(columns, masked, masks.worlds(dialect, 1)),
        List.of());
  }

  /**
   * Of a query of {@code world}, {@code observed} and the columns, with more worlds than a mask
   * holds.
   */
  static Unshared listed(String select) {
    String rows =
        "SELECT *, %s AS worlds, %1$s AS bit FROM %s".formatted(Masks.only(1), Sql.derived(select));
    return new Unshared(rows, rows, List.of("world"));
  }
}
