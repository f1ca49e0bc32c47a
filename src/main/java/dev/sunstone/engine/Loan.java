package dev.sunstone.engine;

import com.google.common.base.Throwables;
import java.util.concurrent.Callable;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A connection of the caller's, with the settings that it had. A pool will hand it out again. */
record Loan(
    Connection connection,
    String url,
    boolean autoCommit,
    boolean readOnly,
    int isolation,
    @Nullable String timeZone) {
  static Session session(Callable<Connection> connections, Place place, Activity activity) {
    Loan loan;
    try {
      loan = of(connections.call()); } catch (Exception e) {
Throwables.throwIfUnchecked(e);
      // The message may quote a login that Sunstone does not know, and so cannot hide.
      throw Problem.of(
          Problem.Kind.SOURCE, "the DataSource gives no connection. See the cause.", e);
    }
    return new JdbcSession(new Login(loan.url, Map.of(), null, place), activity, loan);
  }

  /** These two settle that when they open their file. */
  boolean canBeReadOnly() {
    return !url.matches("(?s)jdbc:(sqlite|duckdb):.*");
  }

  /** PostgreSQL's settings ended with the transaction. */
  void restore() throws SQLException {
    if (timeZone != null) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET time_zone = " + Sql.string(timeZone));
      }
    }
    if (canBeReadOnly()) {
      connection.setReadOnly(readOnly);
    }
    if (connection.getTransactionIsolation() != isolation) {
      connection.setTransactionIsolation(isolation);
    }
    connection.setAutoCommit(autoCommit);
  }

  private static Loan of(Connection connection) throws SQLException {
    try {
      String url = Objects.toString(connection.getMetaData().getURL(), "jdbc:");
      if (Vendor.of(url) == Vendor.SPARK) {
        throw Problem.of(
            Problem.Kind.INPUT,
            "Spark cannot be read through a DataSource. Give its URL as the `source`.",
            null);
      }
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      return new Loan(
          connection,
          url,
          connection.getAutoCommit(),
          connection.isReadOnly(),
          connection.getTransactionIsolation(),
          Vendor.of(url) == Vendor.MARIADB ? timeZone(connection) : null);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static String timeZone(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT @@session.time_zone")) {
      row.next();
      return row.getString(1);
    }
  }
}
