package dev.sunstone.connector;

import com.google.common.base.Throwables;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** A connection of the caller's, with the settings that it had. A pool will hand it out again. */
record BorrowedConnection(
    Connection connection,
    String url,
    boolean autoCommit,
    boolean readOnly,
    int isolation,
    List<String> restoring) {
  static Session session(Callable<Connection> connections, Place place, Activity activity) {
    BorrowedConnection borrowed;
    try {
      borrowed = of(connections.call());
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      // The message may quote a login that Sunstone does not know, and so cannot hide.
      throw Problem.source("the DataSource gives no connection. See the cause.", e);
    }
    return new JdbcSession(new Login(borrowed.url, Map.of(), null, place), activity, borrowed);
  }

  boolean canBeReadOnly() {
    return !Vendor.of(url).has(Vendor.Trait.FIXED_ACCESS_MODE);
  }

  void restore() throws SQLException {
    for (String sql : restoring) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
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

  private static BorrowedConnection of(Connection connection) throws SQLException {
    try {
      String url = Objects.toString(connection.getMetaData().getURL(), "jdbc:");
      List<String> restoring = Vendor.of(url).restoring(connection);
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      return new BorrowedConnection(
          connection,
          url,
          connection.getAutoCommit(),
          connection.isReadOnly(),
          connection.getTransactionIsolation(),
          restoring);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }
}
