package dev.sunstone.source;

import dev.sunstone.engine.DuckDbEngine;
import dev.sunstone.sql.Sql;
import java.util.Set;

/**
 * How a database divides, sorts and names its functions, which the embedded engine follows on a
 * copy of its tables. A staged copy stores these fields.
 */
public record Rules(String nullOrder, boolean dividesWhole, boolean hasMariaDbFunctions) {
  private static final String MARIADB_MACROS =
      """
      CREATE MACRO length(x) AS strlen(CAST(x AS VARCHAR));
      CREATE MACRO log(x) AS ln(x), (base, x) AS ln(x) / ln(base);
      CREATE MACRO weekday(x) AS isodow(x) - 1;
      CREATE MACRO dayofweek(x) AS isodow(x) % 7 + 1\
      """;

  /** Sunstone's own SQL calls some of these, and the others have no simple match. */
  private static final Set<String> MARIADB_OTHERWISE =
      Set.of("concat", "greatest", "least", "week", "yearweek", "format");

  /** Takes an engine whose current schema is the product's. */
  void applyTo(DuckDbEngine engine) {
    engine.run("SET default_null_order = " + Sql.string(nullOrder));
    engine.run("SET integer_division = " + dividesWhole);
    if (hasMariaDbFunctions) {
      engine.run(MARIADB_MACROS);
    }
  }

  /** Whether a function of this name means something else on the copy. */
  boolean differs(String function) {
    return hasMariaDbFunctions && MARIADB_OTHERWISE.contains(function);
  }
}
