package dev.sunstone.eval.compare;

import dev.sunstone.connector.Engine;
import dev.sunstone.sql.Sql;
import java.util.List;

/** Tests of a key, on a relation whose columns are named by position. */
public final class Keys {
  private Keys() {}

  /** Whether there is a key, and it is never NULL and never repeated. */
  public static boolean hold(Engine engine, String relation, List<Integer> key) {
    List<String> columns = Sql.map(key, Sql::column);
    return !key.isEmpty()
        && !engine.exists(
            "SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1 OR %s"
                .formatted(
                    relation,
                    Sql.list(columns),
                    Sql.or(Sql.map(columns, column -> column + " IS NULL"))));
  }

  /** A query of the values that several rows share, NULL included, and then of their number. */
  public static String repeated(String relation, List<Integer> key) {
    List<String> columns = Sql.map(key, Sql::column);
    return "SELECT %s FROM %s GROUP BY %s HAVING count(*) > 1"
        .formatted(
            Sql.list(Sql.asColumns(Sql.concat(columns, "count(*)"))),
            relation + " AS whole",
            Sql.list(columns, column -> "whole." + column));
  }
}
