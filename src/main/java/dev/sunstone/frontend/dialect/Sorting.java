package dev.sunstone.frontend.dialect;

/** The ORDER BY clauses in a query and below it. The later of two wins. */
public enum Sorting {
  NONE,
  UNDER_LIMIT,
  PLAIN
}
