package dev.sunstone.bench;

import dev.sunstone.sql.Sql;
import dev.sunstone.tpch.Fault;
import dev.sunstone.tpch.Tpch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The least that an assessment could do: the ports' SQL, and one pass of the checks over each
 * table.
 */
final class Floor {
  private Floor() {}

  static void run(Connection connection, Tpch tpch, List<Integer> queries) throws SQLException {
    for (String select : statements(tpch, queries)) {
      Benchmark.read(connection, select);
    }
  }

  static List<String> statements(Tpch tpch, List<Integer> queries) {
    List<String> statements = new ArrayList<>(Sql.map(queries, Tpch::query));
    for (String table :
        queries.stream().flatMap(query -> Tpch.tables(query).stream()).distinct().toList()) {
      List<String> fails = Sql.map(tpch.faultsOf(table), Fault::fails);
      if (!fails.isEmpty()) {
        statements.add(
            "SELECT %s FROM (SELECT %s FROM %s) AS checked"
                .formatted(
                    Sql.list(Sql.columns(fails.size()), c -> "count(*) FILTER (WHERE " + c + ")"),
                    Sql.list(Sql.asColumns(fails)),
                    table));
      }
    }
    return statements;
  }
}
