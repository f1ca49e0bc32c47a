package dev.sunstone.source;

import dev.sunstone.problem.Problem;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;

/**
 * One read-only transaction in a database, so that every statement of a run sees one state of it.
 */
final class Session implements AutoCloseable {
  private static final int FETCH_SIZE = 10_000;

  private final Login login;
  private final Vendor vendor;
  private final Activity activity;
  private final Connection connection;

  /** Reads the database's catalogue. */
  interface Inquiry<T> {
    T ask(Connection connection) throws SQLException;
  }

  Session(Login login, Activity activity) {
    this.login = login;
    this.vendor = Vendor.of(login.url());
    this.activity = activity;
    this.connection = connect();
    try {
      attempt(this::begin);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  Vendor vendor() {
    return vendor;
  }

  <T> T ask(Inquiry<T> inquiry) {
    return attempt(() -> inquiry.ask(connection));
  }

  /** Runs a query with its parameters bound, and gives {@code reader} the whole result. */
  <T> T read(String sql, List<Object> values, Engine.RowReader<T> reader) {
    return attempt(
        () -> {
          Savepoint before = vendor.needsSavepoints() ? connection.setSavepoint() : null;
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(FETCH_SIZE);
            for (int i = 0; i < values.size(); i++) {
              statement.setObject(i + 1, vendor.parameter(values.get(i)));
            }
            return activity.executing(statement, () -> reader.read(statement.executeQuery()));
          } catch (SQLException | RuntimeException e) {
            if (before != null && !connection.isClosed()) {
              connection.rollback(before);
            }
            throw e;
          }
        });
  }

  /** The driver's exception is left out as a cause, because it may quote the URL. */
  <T> T attempt(Activity.Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      activity.check();
      String state = String.valueOf(e.getSQLState());
      if (state.startsWith("08") || state.startsWith("57P")) {
        throw failure(
            "the connection to "
                + login
                + " was lost ("
                + summary(e)
                + "). Check the server, and run again.");
      }
      if (vendor.lacksPrivilege(e)) {
        throw failure("the login lacks a privilege (" + summary(e) + "). Grant it SELECT.");
      }
      throw Problem.of(
          vendor.blamesStatement(e) ? Problem.Kind.INPUT : Problem.Kind.SOURCE,
          "the database says: " + summary(e),
          null);
    }
  }

  @Override
  public void close() {
    try (Connection closing = connection) {
      closing.rollback();
    } catch (SQLException | UnsupportedOperationException alreadyGone) {
      // Nothing was written, so nothing is lost.
    }
  }

  private Connection connect() {
    Properties properties = new Properties();
    properties.putAll(vendor.properties());
    properties.putAll(login.properties());
    Driver driver = driver();
    try {
      return driver.connect(login.url(), properties);
    } catch (SQLException | RuntimeException e) {
      throw failure(
          "cannot connect to "
              + login
              + " ("
              + summary(e)
              + "). Check the URL, the login and the server.");
    }
  }

  private boolean begin() throws SQLException {
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    if (connection
        .getMetaData()
        .supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    }
    for (String sql : vendor.firstStatements()) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
    return true;
  }

  private Driver driver() {
    try {
      if (login.driver() != null) {
        Class.forName(login.driver());
      }
      return DriverManager.getDriver(login.url());
    } catch (ClassNotFoundException | SQLException e) {
      throw Problem.of(
          Problem.Kind.INPUT,
          "no JDBC driver accepts this "
              + login
              + " URL. Check the URL, or add the driver's jar to SUNSTONE_CLASSPATH.",
          null);
    }
  }

  private String summary(Exception e) {
    return login
        .redact(String.valueOf(e.getMessage()))
        .replaceFirst("(?s) in statement \\[.*", "")
        .replaceAll("\\s*\n\\s*", " ");
  }

  private static Problem failure(String message) {
    return Problem.of(Problem.Kind.SOURCE, message, null);
  }
}
