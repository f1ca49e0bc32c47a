package dev.sunstone.app.monitor;

import dev.sunstone.connector.Activity;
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
    this.login =
        new Login(
            isPostgres ? given : "jdbc:sqlite:" + Path.of(given).toAbsolutePath(),
            Map.of(),
            null,
            PLACE);
    Properties options = new Properties();
    options.putAll(
        isPostgres
            ? // A named statement would stay behind on a pooled connection.
            Map.of("loginTimeout", "15", "ApplicationName", "sunstone", "prepareThreshold", "0")
            : Map.of("busy_timeout", Integer.toString(PATIENCE_MILLIS)));
    this.connection = attempt(() -> DriverManager.getConnection(login.url(), options));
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

  void update(String sql, @Nullable Object... values) {
    attempt(
        () -> {
          try (PreparedStatement statement = bind(sql, values)) {
            return statement.execute();
          }
        });
  }

  <T> List<T> list(String sql, Engine.RowReader<T> reader, Object... values) {
    return attempt(
        () -> {
          try (PreparedStatement statement = bind(sql, values)) {
            return Engine.all(statement.executeQuery(), reader);
          }
        });
  }

  /** NULL is read as zero. */
  long number(String sql, Object... values) {
    return list(sql, row -> row.getLong(1), values).get(0);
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
            HistorySchema.upgrade(this);
            return true;
          });
    }
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(
          i + 1, values[i] instanceof Instant moment ? (Object) moment.toEpochMilli() : values[i]);
    }
    return statement;
  }

  /** The driver's exception is left out as a cause, because it may quote the URL. */
  private <T> T attempt(Activity.Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw Problem.of(
              Problem.Kind.SOURCE,
              "the history cannot be used ("
                  + login.redact(String.valueOf(e.getMessage())).replaceAll("\\s+", " ")
                  + "). Check its name, its server and the right to write it.",
              null)
          .at(PLACE);
    }
  }

  private static Problem none() {
    return Problem.input(
        PLACE, "there is no history here. Check the name, or run `sunstone monitor` first.");
  }
}
