package dev.sunstone.app.monitor;

import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Environment;
import dev.sunstone.connector.Login;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;

/**
 * The database of a history, in SQLite or PostgreSQL. Writers take turns, so several monitors can
 * share it.
 */
public final class HistoryStore implements AutoCloseable {
  static final Place PLACE = Place.option("--history");

  private static final int PATIENCE_MILLIS = 120_000;

  /** Any number would do, as long as every Sunstone takes the same. */
  private static final long POSTGRES_LOCK = 0x53756e73746f6e65L;

  private final Login login;
  private final boolean isPostgres;
  private final Connection connection;

  /**
   * Opens a history. Only a monitor makes a new one, since a gate on a mistyped name must not pass.
   */
  public HistoryStore(String location, boolean mayCreate) {
    String given =
        Environment.expand(new Text(location, PLACE)).value().replaceFirst("^jdbc:sqlite:", "");
    this.isPostgres = given.startsWith("jdbc:postgresql:");
    if (!isPostgres && given.matches("(?s)jdbc:.*|.*(://|\\?).*|:memory:|")) {
      throw Problem.input(
          PLACE, "a history is a SQLite file, or a URL that starts with jdbc:postgresql:.");
    }
    if (!isPostgres && !mayCreate && !Files.isRegularFile(Path.of(given))) {
      throw none();
    }
    String url = isPostgres ? given : "jdbc:sqlite:" + Path.of(given).toAbsolutePath();
    this.login = new Login(url, Map.of(), null, PLACE);
    Properties options = new Properties();
    options.putAll(
        isPostgres
            ? // A named statement would stay behind on a pooled connection.
            Map.of("loginTimeout", "15", "ApplicationName", "sunstone", "prepareThreshold", "0")
            : Map.of("busy_timeout", Integer.toString(PATIENCE_MILLIS)));
    try {
      this.connection = DriverManager.getConnection(login.url(), options);
    } catch (SQLException e) {
      throw unusable(e);
    }
    try {
      prepare(mayCreate);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Runs {@code work} alone among the writers, and keeps all that it does or none. */
  <T> T transaction(Supplier<T> work) {
    update(isPostgres ? "BEGIN ISOLATION LEVEL READ COMMITTED" : "BEGIN IMMEDIATE");
    try {
      if (isPostgres) {
        list("SELECT pg_advisory_xact_lock(?)", row -> true, POSTGRES_LOCK);
      }
      T result = work.get();
      update("COMMIT");
      return result;
    } catch (RuntimeException e) {
      try {
        update("ROLLBACK");
      } catch (Problem alreadyEnded) {
        e.addSuppressed(alreadyEnded);
      }
      throw e;
    }
  }

  /** Gives the number of rows that it changed. */
  int update(String sql, @Nullable Object... values) {
    return attempt(sql, values, statement -> statement.execute() ? 0 : statement.getUpdateCount());
  }

  <T> List<T> list(String sql, Engine.RowReader<T> reader, Object... values) {
    return attempt(sql, values, statement -> Engine.all(statement.executeQuery(), reader));
  }

  /** NULL is read as zero. */
  long number(String sql, Object... values) {
    return list(sql, row -> row.getLong(1), values).get(0);
  }

  /** The version of the tables, which must not be past the {@code latest} that is known. */
  int version(int latest) {
    long version = number("SELECT max(version) FROM sunstone_version");
    if (version > latest) {
      throw Problem.input(
          PLACE,
          "the history is in version %s, and this Sunstone knows up to %s. Upgrade Sunstone."
              .formatted(version, latest));
    }
    return (int) version;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyGone) {
      // What was committed is kept.
    }
  }

  private void prepare(boolean mayCreate) {
    List<String> tables =
        list(
            isPostgres
                ? "SELECT 'sunstone_version' WHERE to_regclass('sunstone_version') IS NOT NULL"
                : "SELECT name FROM sqlite_master WHERE type = 'table'",
            row -> row.getString(1));
    boolean exists = tables.contains("sunstone_version");
    if (!exists && !tables.isEmpty()) {
      throw Problem.input(PLACE, "this is a database, but not a history. Name another file.");
    }
    if (!exists && !mayCreate) {
      throw none();
    }
    if (!exists || !HistorySchema.isCurrent(this)) {
      transaction(
          () -> {
            HistorySchema.upgrade(this, HistorySchema.STEPS);
            return true;
          });
    }
  }

  private <T> T attempt(
      String sql,
      @Nullable Object[] values,
      FailableFunction<PreparedStatement, T, SQLException> work) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(
            i + 1, values[i] instanceof Instant at ? (Object) at.toEpochMilli() : values[i]);
      }
      return work.apply(statement);
    } catch (SQLException e) {
      throw unusable(e);
    }
  }

  /** The driver's exception is left out as a cause, because it may quote the URL. */
  private Problem unusable(SQLException e) {
    String reason = login.redact(String.valueOf(e.getMessage())).replaceAll("\\s+", " ");
    String advice = "Check its name, its server and the right to write it.";
    return Problem.source("the history cannot be used (" + reason + "). " + advice, null).at(PLACE);
  }

  private static Problem none() {
    return Problem.input(
        PLACE, "there is no history here. Check the name, or run `sunstone monitor` first.");
  }
}
