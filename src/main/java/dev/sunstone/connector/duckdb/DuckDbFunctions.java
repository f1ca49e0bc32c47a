package dev.sunstone.connector.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Functions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What DuckDB's catalogue says of its own functions. Reading it is slow, and its answer never
 * changes.
 */
final class DuckDbFunctions {
  private static final String FORBIDDEN =
      """
      SELECT DISTINCT function_name FROM duckdb_functions()
      WHERE internal AND (function_type IN ('table', 'table_macro') OR has_side_effects OR function_name = 'current_setting')
        AND function_name NOT IN ('range', 'generate_series', 'unnest', 'repeat', 'histogram', 'json_each', 'json_tree',
          'random', 'uuid', 'gen_random_uuid', 'error')
      UNION SELECT view_name FROM duckdb_views() WHERE internal\
      """;
  private static final AtomicReference<@Nullable Functions> ALL = new AtomicReference<>();
  private static final AtomicReference<@Nullable Set<String>> OF_CLIENTS = new AtomicReference<>();

  private DuckDbFunctions() {}

  static Functions all(EmbeddedEngine engine) {
    return requireNonNull(ALL.updateAndGet(known -> known == null ? read(engine) : known));
  }

  /** The names that a client's SQL must not use. */
  static Set<String> forbidden(EmbeddedEngine engine) {
    return requireNonNull(
        OF_CLIENTS.updateAndGet(
            known -> known == null ? Set.copyOf(engine.texts(FORBIDDEN)) : known));
  }

  private static Functions read(EmbeddedEngine engine) {
    Set<String> found = new HashSet<>(List.of("percentile_cont", "percentile_disc"));
    Map<String, String> macros = new HashMap<>();
    engine.list(
        "SELECT function_name, macro_definition FROM duckdb_functions() WHERE internal AND"
            + " function_type IN ('aggregate', 'macro')",
        row ->
            row.getString(2) == null
                ? found.add(row.getString(1))
                : macros.put(row.getString(1), row.getString(2)) == null);
    // One macro may be another's second name, as wavg is for weighted_avg.
    for (int round = 0; round < 2; round++) {
      found.addAll(
          List.copyOf(
              Maps.filterValues(macros, body -> Functions.aggregates(body, found)).keySet()));
    }
    return new Functions(
        Set.copyOf(found),
        Set.of("unnest", "unlist", "generate_subscripts", "regexp_split_to_table", "columns"),
        Map.of());
  }
}
