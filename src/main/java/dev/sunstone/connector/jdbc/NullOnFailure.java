package dev.sunstone.connector.jdbc;

import com.google.common.collect.Sets;
import java.util.Set;

/** Functions that give NULL in both SQLite and MariaDB, where the embedded engine gives a value. */
final class NullOnFailure {
  static final String MACROS =
      """
      CREATE MACRO source$ln(x) AS CASE WHEN x > 0 THEN ln(x) END;
      CREATE MACRO source$log2(x) AS CASE WHEN x > 0 THEN log2(x) END;
      CREATE MACRO source$log10(x) AS CASE WHEN x > 0 THEN log10(x) END;
      CREATE MACRO source$sqrt(x) AS CASE WHEN x >= 0 THEN sqrt(x) END;
      CREATE MACRO source$asin(x) AS CASE WHEN abs(x) <= 1 THEN asin(x) END;
      CREATE MACRO source$acos(x) AS CASE WHEN abs(x) <= 1 THEN acos(x) END;
      CREATE MACRO source$greatest(a, b) AS list_sort([a, b], 'DESC', 'NULLS FIRST')[1];
      CREATE MACRO source$least(a, b) AS list_sort([a, b], 'ASC', 'NULLS FIRST')[1];
      """;

  private NullOnFailure() {}

  /** Those of one argument, and a vendor's own. */
  static Set<String> unaryAnd(String... others) {
    return Sets.union(Set.of("ln", "log2", "log10", "sqrt", "asin", "acos"), Set.of(others));
  }
}
