package dev.sunstone.connector.postgres;

import dev.sunstone.connector.JdbcSession;
import dev.sunstone.problem.Problem;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Keeps TRUNCATE from emptying a run's tables. It is not safe for an older snapshot, which sees
 * neither the rows that were there nor those loaded since. The same goes for a table that is
 * rewritten, or swapped for a new one. So the tables are locked as any SELECT locks them, and the
 * snapshot is taken anew if one has changed its file by then.
 */
record PostgresSnapshot(JdbcSession session) {
  private static final int MOST_ATTEMPTS = 20;
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** The table pg_class shows the snapshot's files, and the functions today's. */
  private static final String REPLACED =
      """
      SELECT DISTINCT CAST(CAST(l.relation AS regclass) AS text)
      FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
      WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND CASE
        WHEN c.oid IS NULL THEN (pg_identify_object(CAST('pg_catalog.pg_class' AS regclass), l.relation, 0)).type
          IN ('table', 'materialized view', 'view')
        ELSE c.relkind IN ('r', 'm') AND c.relfilenode NOT IN (0, pg_relation_filenode(c.oid)) END\
      """;

  void hold(List<String> tables) {
    Optional<String> contested = contested(tables);
    for (int attempt = 1; contested.isPresent(); attempt++) {
      if (attempt == MOST_ATTEMPTS) {
        throw Problem.source(
            "table %s is locked or reloaded again and again. Run once its load has ended."
                .formatted(contested.get()),
            null);
      }
      session.restart();
      awaitAlone(contested.get());
      contested = contested(tables);
    }
  }

  List<String> replaced() {
    return session.texts(REPLACED);
  }

  /**
   * A table that a writer holds or has replaced. Waiting for one lock while holding another could
   * deadlock with a loader, and PostgreSQL might end the loader. So each wait ends before
   * PostgreSQL looks for deadlocks.
   */
  private Optional<String> contested(List<String> tables) {
    if (tables.isEmpty()) {
      return Optional.empty();
    }
    session.run("SET LOCAL lock_timeout = '200ms'");
    for (String table : tables) {
      try {
        touch(table);
      } catch (Problem failure) {
        if (failure.getCause() instanceof SQLException cause
            && LOCK_NOT_AVAILABLE.equals(cause.getSQLState())) {
          return Optional.of(table);
        }
        // The port that reads it will say what is wrong.
        failure.rethrowIfOutage();
      }
    }
    session.run("SET LOCAL lock_timeout = DEFAULT");
    return replaced().stream().findFirst();
  }

  /** LOCK takes no snapshot, but needs a grant on the whole table, and refuses some kinds. */
  private void awaitAlone(String table) {
    try {
      session.runGuarded("LOCK TABLE " + table + " IN ACCESS SHARE MODE", List.of());
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      touch(table);
    }
  }

  /** Planning locks the partitions, and the tables of a view, too. */
  private void touch(String table) {
    session.runGuarded("SELECT FROM " + table + " LIMIT 0", List.of());
  }
}
