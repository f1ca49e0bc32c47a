package dev.sunstone.connector.duckdb;

import com.google.common.collect.Sets;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One connection to the embedded database, with the product's parameters bound. */
final class DuckDbSession implements AutoCloseable {
  private static final String SETTINGS =
      "SELECT name, value FROM duckdb_settings() WHERE value IS NOT NULL";

  private final DuckDBConnection connection;
  private final Activity activity;
  private final Parameters parameters;
  private volatile @Nullable Statement running;
  private boolean isOverDrawnValues;

  DuckDbSession(DuckDBConnection connection, Activity activity, Parameters parameters)
      throws SQLException {
    this.connection = connection;
    this.activity = activity;
    this.parameters = parameters;
    for (Map.Entry<String, Object> parameter : parameters.values().entrySet()) {
      try (PreparedStatement set =
          connection.prepareStatement(assignment(parameterName(parameter.getKey()), "?"))) {
        set.setObject(1, parameter.getValue());
        set.execute();
      }
    }
  }

  static String variable(String name) {
    return "getvariable(" + Sql.string(name) + ")";
  }

  static String assignment(String name, String value) {
    return "SET VARIABLE " + Sql.name(name) + " = " + value;
  }

  /**
   * Another connection, in which SQL means what it means in this one, if the settings can be
   * copied.
   */
  Optional<DuckDbSession> duplicate() {
    DuckDbSession other;
    try {
      other = new DuckDbSession(connection.duplicate(), activity, parameters);
    } catch (SQLException e) {
      throw DuckDbFault.problem(e, activity.limits());
    }
    try {
      for (Map.Entry<String, String> own : Sets.difference(settings(), other.settings())) {
        other.run("SET SESSION " + Sql.name(own.getKey()) + " = " + Sql.string(own.getValue()));
      }
      return Optional.of(other);
    } catch (Problem | CancellationException e) {
      other.close();
      return Optional.empty();
    }
  }

  void run(String sql) {
    try {
      execute(sql).close();
    } catch (SQLException e) {
      throw DuckDbFault.problem(e, activity.limits());
    }
  }

  <T> T read(String select, Engine.RowReader<T> reader) {
    try (Statement statement = execute(select);
        ResultSet rows = statement.getResultSet()) {
      return reader.read(rows);
    } catch (SQLException e) {
      throw DuckDbFault.problem(e, activity.limits());
    }
  }

  String store(String table, String select) {
    run("CREATE TABLE " + table + " AS " + select);
    return table;
  }

  /** Rows then come in any order, which saves time and memory. */
  <T> T overDrawnValues(Supplier<T> work) {
    return with(true, work);
  }

  <T> T overObservedValues(Supplier<T> work) {
    return with(false, work);
  }

  private <T> T with(boolean drawnValues, Supplier<T> work) {
    if (isOverDrawnValues == drawnValues) {
      return work.get();
    }
    setDrawnValues(drawnValues);
    try {
      return work.get();
    } finally {
      setDrawnValues(!drawnValues);
    }
  }

  private void setDrawnValues(boolean areDrawn) {
    isOverDrawnValues = areDrawn;
    run(
        (areDrawn ? "SET SESSION %s = false" : "RESET SESSION %s")
            .formatted("preserve_insertion_order"));
  }

  DuckDBAppender appender(String catalog, String schema, String table) throws SQLException {
    return connection.createAppender(catalog, schema, table);
  }

  /** Stops the statement that another thread is running. */
  void cancel() {
    Optional.ofNullable(running).ifPresent(Activity::cancel);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw DuckDbFault.problem(e, activity.limits());
    }
  }

  private Set<Map.Entry<String, String>> settings() {
    return Set.copyOf(
        read(
            SETTINGS,
            rows -> Engine.all(rows, row -> Map.entry(row.getString(1), row.getString(2)))));
  }

  /**
   * DuckDB 2.0's operator cache can fail on a join's dictionary. Without the cache, plans take a
   * sixth longer, so it is turned off only after such a failure.
   */
  private Statement execute(String sql) throws SQLException {
    try {
      return executeOnce(sql);
    } catch (SQLException e) {
      if (!String.valueOf(e.getMessage()).contains("dict-surviving cache")) {
        throw e;
      }
      executeOnce("SET enable_caching_operators = false").close();
      return executeOnce(sql);
    }
  }

  private Statement executeOnce(String sql) throws SQLException {
    Statement statement = connection.createStatement();
    running = statement;
    try {
      activity.sending(
          "the embedded engine",
          () -> sql,
          () -> activity.executing(statement, () -> statement.execute(bind(sql))));
      return statement;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    } finally {
      running = null;
    }
  }

  /** A view cannot hold a placeholder, so parameters are bound once, as variables. */
  private String bind(String sql) {
    return parameters.mark(sql, name -> variable(parameterName(name)));
  }

  private String parameterName(String parameter) {
    return "p" + List.copyOf(parameters.values().keySet()).indexOf(parameter);
  }
}
