package dev.sunstone.property;

import com.google.common.collect.ImmutableMap;
import java.util.Map;

/** The database whose SQL a generator keeps to. */
enum Flavour {
  DUCKDB(ImmutableMap.of()),
  POSTGRES(ImmutableMap.of()),
  TRINO(
      ImmutableMap.<String, String>builder()
          // A moment keeps its zone, so two equal ones could lie on two days.
          .put("CAST\\([^()]* AS TIMESTAMPTZ\\)", "at_timezone($0, 'UTC')")
          .put("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE")
          .put("FLOAT8", "DOUBLE")
          .put("\\.v \\+ 1\\)", ".v + INTERVAL '1' DAY)")
          .put("(LIMIT \\d) (OFFSET \\d)", "$2 $1")
          .put("STRING_AGG\\(([\\w.]+), ''([^()]*)\\)", "array_join(array_agg($1$2), '')")
          // It has no exact percentile, so two aggregates of its own stand in.
          .put("MEDIAN\\(([\\w.]+)\\)", "count_if($1 > 1)")
          .put("PERCENTILE_DISC\\(0.5\\) WITHIN GROUP \\(ORDER BY ([\\w.]+)\\)", "max_by($1, -$1)")
          .buildOrThrow());

  private final ImmutableMap<String, String> replacements;

  Flavour(ImmutableMap<String, String> replacements) {
    this.replacements = replacements;
  }

  /** Generated SQL with this database's words, where it has others for the same. */
  String respell(String sql) {
    String own = sql;
    for (Map.Entry<String, String> pattern : replacements.entrySet()) {
      own = own.replaceAll(pattern.getKey(), pattern.getValue());
    }
    return own;
  }
}
