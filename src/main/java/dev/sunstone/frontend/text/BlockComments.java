package dev.sunstone.frontend.text;

/**
 * Finds the ends of one text's block comments. They nest, as in DuckDB, PostgreSQL and Spark. One
 * that would then never close ends at its first mark, as it does in SQLite and MariaDB.
 */
final class BlockComments {
  private final String sql;
  private final int lastClose;

  /** Once a search has run off the end, no other is made, so that the time stays linear. */
  private boolean nests = true;

  BlockComments(String sql) {
    this.sql = sql;
    this.lastClose = sql.lastIndexOf("*/");
  }

  /** The offset after any comments that start here. */
  int skip(int offset) {
    int at = offset;
    while (at + 2 <= lastClose && sql.startsWith("/*", at)) {
      at = end(at);
    }
    return at;
  }

  private int end(int start) {
    int depth = 0;
    int at = start;
    while (nests && at <= lastClose) {
      int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
      if (depth == 0) {
        return at;
      }
    }
    nests = false;
    return sql.indexOf("*/", start + 2) + 2;
  }
}
