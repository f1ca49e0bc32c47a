package dev.sunstone.connector.postgres;

import dev.sunstone.connector.JdbcSession;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Where PostgreSQL keeps a run's rows. The transaction is never committed, so no table outlives it,
 * however the run ends.
 *
 * <p>A read-only transaction may fill a temporary table, but not create one. So this one may write,
 * and does all its work inside a read-only savepoint. It leaves that only to create, analyse or
 * drop a table, none of which runs a query.
 */
final class TemporaryTables {
  private static final String CLOSE = "SAVEPOINT sunstone_read_only; SET TRANSACTION READ ONLY";
  private static final String OPEN = "RELEASE sunstone_read_only";

  /** With the usual sample, analysing a table takes about as long as filling it. */
  private static final String SMALL_SAMPLES = "SET LOCAL default_statistics_target TO 15";

  private static final String TOO_LARGE_A_ROW = "54000";

  /**
   * How many tables a run may create. Even a dropped one holds up to five locks until the
   * transaction ends, and all sessions share the room for locks. A run takes a quarter at most.
   */
  private static final String ALLOWANCE =
      """
      SELECT CASE WHEN has_database_privilege(current_database(), 'TEMP') AND NOT pg_is_in_recovery()
          AND NOT CAST(current_setting('default_transaction_read_only') AS boolean)
        THEN CAST(current_setting('max_locks_per_transaction') AS int) * CAST(current_setting('max_connections') AS int) / 20
        ELSE 0 END\
      """;

  private final JdbcSession session;
  private final int allowance;
  private final Set<String> refused = new HashSet<>();
  private int created;

  /** Once a query is left unstored, it may read any of the tables until the end. */
  private boolean keepsAll;

  private TemporaryTables(JdbcSession session, int allowance) {
    this.session = session;
    this.allowance = allowance;
  }

  /** Starts the session's transaction anew, if the login and the server allow such tables. */
  static Optional<TemporaryTables> open(JdbcSession session) {
    int allowance = session.list(ALLOWANCE, row -> row.getInt(1)).get(0);
    if (allowance == 0 || session.isLentReadOnly()) {
      return Optional.empty();
    }
    session.restart("SET TRANSACTION READ WRITE; " + SMALL_SAMPLES + "; " + CLOSE);
    TemporaryTables tables = new TemporaryTables(session, allowance);
    // An event trigger may forbid what the grants allow.
    if (!tables.define("CREATE TEMPORARY TABLE pg_temp.\"$sunstone\" ()", List.of())) {
      session.restart("SET TRANSACTION READ ONLY");
      return Optional.empty();
    }
    return Optional.of(tables);
  }

  boolean hasRoom() {
    return created < allowance;
  }

  /** Gives nothing for rows that no table can hold, such as those with two columns of one name. */
  Optional<Relation.Table> create(RemoteEngine.Bound query) {
    Optional<Relation.Table> table =
        hasRoom() && !refused.contains(query.sql())
            ? session.lasting(() -> make(query))
            : Optional.empty();
    keepsAll |= table.isEmpty();
    return table;
  }

  void drop(Relation.Table table) {
    if (!keepsAll && session.isUsable()) {
      // PostgreSQL refuses while a cursor reads the table, which then stays until the end.
      session.lasting(() -> define("DROP TABLE " + table.sql(), List.of()));
    }
  }

  private Optional<Relation.Table> make(RemoteEngine.Bound query) {
    String name = "pg_temp." + Sql.name("$sunstone" + created++);
    String rows = Sql.enclose(query.sql());
    if (define("CREATE TEMPORARY TABLE " + name + " AS " + rows + " WITH NO DATA", query.values())
        && fill(name, rows, query.values())) {
      define("ANALYZE " + name, List.of());
      return Optional.of(new Relation.Table(name));
    }
    refused.add(query.sql());
    return Optional.empty();
  }

  private boolean fill(String name, String rows, List<Object> values) {
    try {
      session.runGuarded("INSERT INTO " + name + " " + rows, values);
      return true;
    } catch (Problem failure) {
      if (failure.getCause() instanceof SQLException cause
          && TOO_LARGE_A_ROW.equals(cause.getSQLState())) {
        return false;
      }
      throw failure;
    }
  }

  /** A fault of the query's own shows again when it is run. */
  private boolean define(String sql, List<Object> values) {
    session.run(OPEN);
    try {
      session.runGuarded(sql, values);
      return true;
    } catch (Problem refusal) {
      if (!session.isUsable()) {
        throw refusal;
      }
      return false;
    } finally {
      session.run(CLOSE);
    }
  }
}
