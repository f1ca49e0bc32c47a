package dev.sunstone.source;

import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database that is read through its JDBC driver, in one read-only transaction. */
final class RemoteDatabase implements Database {
  private static final int FETCH_SIZE = 10_000;
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "system_lobs");
  private static final Pattern TABLE_TYPES =
      Pattern.compile("((BASE|PARTITIONED|FOREIGN|MATERIALIZED) )?(TABLE|VIEW)");

  private final Engine engine;
  private final Login login;
  private final Connection connection;
  private final List<Entry> entries;
  private final String quote;

  private record Entry(String schema, String name, boolean isView) {}

  /**
   * Connects.
   *
   * @param setsRules whether the engine is to divide and sort as this database does
   */
  RemoteDatabase(Engine engine, Login login, boolean setsRules) {
    this.engine = engine;
    this.login = login;
    this.connection = connect(login);
    try {
      this.quote = attempt(() -> connection.getMetaData().getIdentifierQuoteString().strip());
      this.entries = attempt(this::readEntries);
      if (setsRules) {
        attempt(this::followRules);
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public List<String> schemas() {
    return entries.stream().map(Entry::schema).distinct().toList();
  }

  @Override
  public String defaultSchema() {
    String current = attempt(() -> Objects.toString(connection.getSchema(), FileTable.SCHEMA));
    return schemas().size() == 1 ? schemas().get(0) : current;
  }

  @Override
  public List<Table> tables(String schema, String shownAs) {
    return entries.stream()
        .filter(entry -> entry.schema().equals(schema))
        .<Table>map(entry -> new RemoteTable(this, schema, shownAs, entry.name(), entry.isView()))
        .toList();
  }

  @Override
  public void close() {
    try (Connection closing = connection) {
      closing.rollback();
    } catch (SQLException alreadyGone) {
      // Nothing was written, so nothing is lost.
    }
  }

  String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  String quote(String schema, String name) {
    return hasSchemas() ? quote(schema) + "." + quote(name) : quote(name);
  }

  /** Some databases give a bare placeholder the type of what it meets, and so cut 2.5 to 2. */
  String placeholder(Object value) {
    if (value instanceof BigDecimal number) {
      return Sql.cast(
          "?",
          "DECIMAL(" + Math.max(number.precision(), number.scale()) + "," + number.scale() + ")");
    }
    // MariaDB has no cast to TIMESTAMP, and SQLite's would give a number.
    return value instanceof LocalDateTime
            && !login.protocol().matches("jdbc:(mariadb|mysql|sqlite)")
        ? Sql.cast("?", "TIMESTAMP")
        : "?";
  }

  /** Runs a query with its parameters bound, and gives {@code reader} the whole result. */
  <T> T read(String sql, List<Object> values, Engine.RowReader<T> reader) {
    return attempt(
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(FETCH_SIZE);
            for (int i = 0; i < values.size(); i++) {
              statement.setObject(i + 1, values.get(i));
            }
            return engine
                .activity()
                .executing(statement, () -> reader.read(statement.executeQuery()));
          }
        });
  }

  /** Streams a query's rows into the engine. */
  Staged stage(String sql, List<Object> values) {
    return read(
        sql,
        values,
        rows -> {
          List<Column> columns = RemoteTypes.columns(rows.getMetaData());
          List<String> conversions = RemoteTypes.conversions(rows.getMetaData());
          String text = engine.load(columns.size(), sink -> copy(rows, columns.size(), sink));
          String table =
              engine.store("SELECT " + Sql.list(Sql.asColumns(conversions)) + " FROM " + text);
          engine.drop(text);
          return new Staged(table, columns);
        });
  }

  List<String> primaryKey(String schema, String table) {
    return attempt(
        () -> {
          SortedMap<Integer, String> key = new TreeMap<>();
          try (ResultSet rows =
              connection
                  .getMetaData()
                  .getPrimaryKeys(connection.getCatalog(), hasSchemas() ? schema : null, table)) {
            while (rows.next()) {
              key.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
            }
          }
          return List.copyOf(key.values());
        });
  }

  Optional<String> viewDefinition(String schema, String view) {
    try {
      return read(
          "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND"
              + " table_name = ?",
          List.of(schema, view),
          rows -> rows.next() ? Optional.ofNullable(rows.getString(1)) : Optional.<String>empty());
    } catch (Problem noInformationSchema) {
      return Optional.empty();
    }
  }

  private void copy(ResultSet rows, int width, Engine.RowSink sink) throws SQLException {
    List<@Nullable String> cells = new ArrayList<>(width);
    while (attempt(() -> next(rows, width, cells))) {
      sink.add(cells);
    }
  }

  private static boolean next(ResultSet rows, int width, List<@Nullable String> cells)
      throws SQLException {
    cells.clear();
    boolean found = rows.next();
    for (int i = 1; found && i <= width; i++) {
      cells.add(rows.getString(i));
    }
    return found;
  }

  private boolean hasSchemas() {
    return attempt(() -> connection.getMetaData().supportsSchemasInDataManipulation());
  }

  private static Connection connect(Login login) {
    Properties properties = new Properties();
    Optional.ofNullable(login.user()).ifPresent(user -> properties.setProperty("user", user));
    Optional.ofNullable(login.password())
        .ifPresent(password -> properties.setProperty("password", password));
    // Left alone, embedded databases create a missing file and rewrite an existing one.
    if (login.url().startsWith("jdbc:hsqldb:file:")) {
      properties.putAll(Map.of("ifexists", "true", "readonly", "true", "shutdown", "true"));
    } else if (login.url().startsWith("jdbc:sqlite:")) {
      properties.setProperty("open_mode", "1");
    }
    Driver driver = driver(login);
    try {
      Connection connection = driver.connect(login.url(), properties);
      connection.setAutoCommit(false);
      connection.setReadOnly(true);
      if (connection
          .getMetaData()
          .supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      }
      return connection;
    } catch (SQLException e) {
      throw Problem.of(
          Problem.Kind.SOURCE,
          "cannot connect to "
              + login
              + ": "
              + summary(login, e)
              + " (check the URL, the login and the server).",
          null);
    }
  }

  private static Driver driver(Login login) {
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

  private List<Entry> readEntries() throws SQLException {
    List<Entry> found = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
      while (rows.next()) {
        String schema = Objects.toString(rows.getString("TABLE_SCHEM"), FileTable.SCHEMA);
        String type = String.valueOf(rows.getString("TABLE_TYPE"));
        if (TABLE_TYPES.matcher(type).matches()
            && !SYSTEM_SCHEMAS.contains(schema.toLowerCase(Locale.ROOT))) {
          found.add(new Entry(schema, rows.getString("TABLE_NAME"), type.endsWith("VIEW")));
        }
      }
    }
    return found;
  }

  private boolean followRules() throws SQLException {
    DatabaseMetaData rules = connection.getMetaData();
    String nullOrder = rules.nullsAreSortedAtStart() ? "nulls_first" : "nulls_last";
    if (rules.nullsAreSortedHigh()) {
      nullOrder = "nulls_last_on_asc_first_on_desc";
    } else if (rules.nullsAreSortedLow()) {
      nullOrder = "nulls_first_on_asc_last_on_desc";
    }
    engine.run("SET default_null_order = " + Sql.string(nullOrder));
    // No SELECT without a table is portable, and the login may not read every table.
    Stream<String> probes =
        Stream.concat(
            Stream.of("SELECT 3 / 2", "VALUES (3 / 2)"),
            entries.stream()
                .map(
                    e ->
                        "SELECT count(*) + 3 / 2 FROM "
                            + quote(e.schema(), e.name())
                            + " WHERE 1 = 0"));
    for (Iterator<String> probe = probes.iterator(); probe.hasNext(); ) {
      try {
        engine.run(
            "SET integer_division = "
                + read(probe.next(), List.of(), row -> row.next() && row.getDouble(1) == 1));
        return true;
      } catch (Problem refused) {
        // The next spelling may do.
      }
    }
    return false;
  }

  /** The driver's exception is left out as a cause, because it may quote the URL. */
  private <T> T attempt(Activity.Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      boolean noPrivilege = state.equals("42501") && login.protocol().equals("jdbc:postgresql");
      boolean ofInput = state.matches("(42|0A|21|22).*") && !noPrivilege;
      try {
        connection.rollback();
      } catch (SQLException connectionLost) {
        ofInput = false;
      }
      throw Problem.of(
          ofInput ? Problem.Kind.INPUT : Problem.Kind.SOURCE,
          "the database says: " + summary(login, e),
          null);
    }
  }

  private static String summary(Login login, SQLException e) {
    return login
        .redact(String.valueOf(e.getMessage()))
        .replaceFirst("(?s) in statement \\[.*", "")
        .replaceAll("\\s*\n\\s*", " ");
  }
}
