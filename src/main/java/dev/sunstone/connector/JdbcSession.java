package dev.sunstone.connector;

import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One read-only transaction in a database, so that every statement of a run sees one state of it.
 */
public final class JdbcSession extends Session {
  private static final int FETCH_SIZE = 10_000;

  private final Connection connection;
  private final @Nullable BorrowedConnection borrowed;

  /** Those of the statements that are under way, the outermost first. */
  private final List<Savepoint> savepoints = new ArrayList<>();

  private List<String> opening = List.of();

  JdbcSession(Login login, Activity activity, @Nullable BorrowedConnection borrowed) {
    super(login, activity);
    this.borrowed = borrowed;
    this.connection = borrowed == null ? connect() : borrowed.connection();
    try {
      attempt(this::begin);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public <T> T ask(Inquiry<T> inquiry) {
    return attempt(() -> inTransaction(() -> inquiry.ask(connection)));
  }

  @Override
  public <T> T read(String sql, List<Object> values, Engine.RowReader<T> reader) {
    return attempt(sql, () -> inTransaction(() -> query(sql, values, FETCH_SIZE, reader)));
  }

  @Override
  public <T> T readWhole(String sql, List<Object> values, Engine.RowReader<T> reader) {
    return attempt(sql, () -> inTransaction(() -> query(sql, values, 0, reader)));
  }

  @Override
  public void run(String sql) {
    attempt(
        sql,
        () ->
            inTransaction(
                () -> {
                  try (Statement statement = connection.createStatement()) {
                    return statement.execute(sql);
                  }
                }));
  }

  /**
   * Runs a statement on an engine's scratch tables, between two read-only transactions. A clean-up
   * runs even once the run is cancelled.
   */
  public void write(String sql, List<Object> values, boolean isCleanUp) {
    attempt(
        sql,
        () -> {
          connection.setAutoCommit(true);
          connection.setReadOnly(false);
          try (PreparedStatement statement = prepare(sql, values)) {
            return isCleanUp
                ? statement.execute()
                : activity().executing(statement, statement::execute);
          } finally {
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
          }
        });
  }

  /** Ends the transaction, and begins another that has no snapshot yet. */
  public void restart() {
    attempt(
        () -> {
          connection.rollback();
          return begin();
        });
  }

  /** As {@link #restart()}, with one more statement at the start of each transaction. */
  public void restart(String first) {
    opening = List.of(first);
    restart();
  }

  /** Whether the caller lent the connection as a read-only one. */
  public boolean isLentReadOnly() {
    return borrowed != null && borrowed.readOnly();
  }

  /** Does work that a failure of the statements whose rows are still being read cannot undo. */
  public <T> T lasting(Supplier<T> work) {
    return attempt(
        () -> {
          int depth = savepoints.size();
          if (depth > 0) {
            connection.releaseSavepoint(savepoints.get(0));
            savepoints.clear();
          }
          try {
            return work.get();
          } finally {
            while (savepoints.size() < depth) {
              savepoints.add(connection.setSavepoint());
            }
          }
        });
  }

  /** As {@link #run}, but the transaction survives a failure. */
  public void runGuarded(String sql, List<Object> values) {
    attempt(
        sql,
        () ->
            guarded(
                () -> {
                  try (PreparedStatement statement = prepare(sql, values)) {
                    return activity().executing(statement, statement::execute);
                  }
                }));
  }

  @Override
  public void close() {
    try (Connection closing = connection) {
      closing.rollback();
      if (borrowed != null) {
        borrowed.restore();
      }
    } catch (SQLException | UnsupportedOperationException alreadyGone) {
      // Nothing was written, so nothing is lost.
    }
  }

  private <T> T query(String sql, List<Object> values, int fetchSize, Engine.RowReader<T> reader)
      throws SQLException {
    return guarded(
        () -> {
          try (PreparedStatement statement = prepare(sql, values)) {
            statement.setFetchSize(fetchSize);
            try {
              return activity().executing(statement, () -> reader.read(statement.executeQuery()));
            } catch (OutOfMemoryError e) {
              abort();
              throw e;
            }
          }
        });
  }

  private PreparedStatement prepare(String sql, List<Object> values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, vendor().parameter(values.get(i)));
    }
    return statement;
  }

  /** A driver that was stopped inside a packet would wait forever for the rest of it. */
  private void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException | UnsupportedOperationException cannotAbort) {
      // It is closed in the usual way.
    }
  }

  /** A transaction that cannot be reused still keeps its one statement from writing. */
  private <T> T inTransaction(Activity.Work<T> work) throws SQLException {
    try {
      return work.run();
    } finally {
      if (!vendor().reusesTransactions() && !connection.isClosed()) {
        connection.rollback();
      }
    }
  }

  private <T> T guarded(Activity.Work<T> work) throws SQLException {
    if (!vendor().needsSavepoints()) {
      return work.run();
    }
    int depth = savepoints.size();
    savepoints.add(connection.setSavepoint());
    T result;
    try {
      result = work.run();
    } catch (SQLException | RuntimeException e) {
      if (savepoints.size() > depth && !connection.isClosed()) {
        Savepoint before = savepoints.remove(depth);
        connection.rollback(before);
        connection.releaseSavepoint(before);
      }
      throw e;
    }
    connection.releaseSavepoint(savepoints.remove(depth));
    return result;
  }

  private Connection connect() {
    Properties properties = new Properties();
    properties.putAll(vendor().properties());
    properties.putAll(login().properties());
    Driver driver = driver();
    try {
      return driver.connect(login().url(), properties);
    } catch (SQLException | RuntimeException e) {
      throw cannotConnect(e);
    }
  }

  private boolean begin() throws SQLException {
    connection.setAutoCommit(false);
    if (borrowed == null || borrowed.canBeReadOnly()) {
      connection.setReadOnly(true);
    }
    // A driver sets the level for the whole session, which a pooler would hand on.
    if (!vendor().setsIsolation()
        && connection
            .getMetaData()
            .supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    }
    Sql.concat(vendor().firstStatements(), opening).forEach(this::run);
    return true;
  }

  private Driver driver() {
    try {
      if (login().driver() != null) {
        Class.forName(login().driver());
      }
      return DriverManager.getDriver(login().url());
    } catch (ClassNotFoundException | SQLException e) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "no JDBC driver accepts this " + login() + " URL. " + vendor().withoutDriver(),
          null);
    }
  }
}
