package dev.sunstone.source;

import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Sql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A database that is read through its JDBC driver. */
final class RemoteDatabase implements Database {
  /** Rows pass through the engine's memory as text, so many at a time. */
  private static final int ROWS_PER_INSERT = 500_000;

  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("information_schema", "pg_catalog", "system_lobs", "performance_schema");
  private static final Pattern TABLE_TYPES =
      Pattern.compile("((BASE|PARTITIONED|FOREIGN|MATERIALIZED) )?(TABLE|VIEW)");

  private final Engine engine;
  private final Session session;
  private final List<Entry> entries;
  private final String quote;

  /** A table or view. Its schema is null in a database that has none. */
  private record Entry(@Nullable String ownSchema, String name, boolean isView) {
    String schema() {
      return Objects.toString(ownSchema, FileTable.SCHEMA);
    }
  }

  /**
   * Connects.
   *
   * @param setsRules whether the engine is to divide and sort as this database does
   */
  RemoteDatabase(Engine engine, Login login, boolean setsRules) {
    this.engine = engine;
    this.session = new Session(login, engine.activity());
    try {
      this.quote =
          session.ask(connection -> connection.getMetaData().getIdentifierQuoteString().strip());
      this.entries = session.ask(RemoteDatabase::readEntries);
      if (setsRules) {
        engine.run("SET default_null_order = " + Sql.string(session.ask(this::nullOrder)));
        engine.run("SET integer_division = " + dividesWhole());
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
    return schemas().size() == 1
        ? schemas().get(0)
        : session.ask(connection -> Objects.toString(connection.getSchema(), FileTable.SCHEMA));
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
    session.close();
  }

  Vendor vendor() {
    return session.vendor();
  }

  String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  String quote(String schema, String name) {
    return hasSchemas() ? quote(schema) + "." + quote(name) : quote(name);
  }

  /** The types of a query, which has to be one that is cheap to run. */
  RemoteTypes describe(String sql, List<Object> values) {
    return session.read(sql, values, rows -> new RemoteTypes(vendor(), rows.getMetaData()));
  }

  boolean holdsOnlyWholeNumbers(String table, String column) {
    return !session.read(
        "SELECT 1 FROM %s WHERE %s <> FLOOR(%2$s) OR ABS(%2$s) >= 1E38"
            .formatted(table, quote(column)),
        List.of(),
        ResultSet::next);
  }

  /**
   * Streams a query's rows into a new table of the engine. A column whose type depends on its
   * values is kept as text until they are known.
   */
  Staged stage(String sql, List<Object> values) {
    return session.read(
        sql,
        values,
        rows -> {
          RemoteTypes types = new RemoteTypes(vendor(), rows.getMetaData());
          List<Column> columns = new ArrayList<>(types.columns());
          List<ColumnType> stored = new ArrayList<>(Column.types(columns));
          List<Integer> undecided =
              Util.range(columns.size()).stream()
                  .filter(i -> vendor() == Vendor.SQLITE || types.isUnsized(i))
                  .toList();
          undecided.forEach(i -> stored.set(i, ColumnType.TEXT));
          String table = engine.createOnDisk(stored);
          copy(rows, types, stored, table);
          for (int i : undecided) {
            ColumnType type =
                types.isUnsized(i) ? numberType(table, Sql.column(i)) : types.typeSeen(i);
            columns.set(i, new Column(columns.get(i).name(), type));
            engine.run("ALTER TABLE " + table + " ALTER " + Sql.column(i) + " TYPE " + type.sql());
          }
          return new Staged(table, columns);
        });
  }

  private ColumnType numberType(String table, String text) {
    return engine.exists(
            "SELECT 1 FROM "
                + table
                + " WHERE NOT "
                + Dialect.matchesWhole(text, "-?\\d{1,38}(\\.0*)?"))
        ? ColumnType.DOUBLE
        : RemoteTypes.WHOLE;
  }

  /**
   * Streams a query's rows into what INSERT INTO takes: a table of the engine, and a list of its
   * columns.
   */
  void copy(String sql, List<Object> values, List<ColumnType> stored, String target) {
    session.read(
        sql,
        values,
        rows -> copy(rows, new RemoteTypes(vendor(), rows.getMetaData()), stored, target));
  }

  List<String> primaryKey(String schema, String table) {
    return session.ask(
        connection -> {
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
      return session.read(
          vendor().viewDefinitions(),
          List.of(schema, view),
          rows ->
              Optional.ofNullable(rows.next() ? rows.getString(1) : null)
                  .filter(sql -> !sql.isBlank())
                  .map(vendor()::viewSelect));
    } catch (Problem noSuchCatalogue) {
      return Optional.empty();
    }
  }

  private long copy(ResultSet rows, RemoteTypes types, List<ColumnType> stored, String target) {
    long[] copied = {0};
    long before;
    do {
      before = copied[0];
      String text =
          engine.load(
              types.columns().size(),
              sink -> {
                List<@Nullable String> cells = new ArrayList<>();
                for (int i = 0;
                    i < ROWS_PER_INSERT && session.attempt(() -> types.next(rows, cells));
                    i++) {
                  sink.add(cells);
                  copied[0]++;
                }
              });
      engine.run(
          "INSERT INTO "
              + target
              + " SELECT "
              + Sql.list(types.conversions(stored))
              + " FROM "
              + text);
      engine.drop(text);
    } while (copied[0] - before == ROWS_PER_INSERT);
    return copied[0];
  }

  private boolean hasSchemas() {
    return entries.stream().anyMatch(entry -> entry.ownSchema() != null);
  }

  private static List<Entry> readEntries(Connection connection) throws SQLException {
    List<Entry> found = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
      while (rows.next()) {
        String type = String.valueOf(rows.getString("TABLE_TYPE"));
        Entry entry =
            new Entry(
                rows.getString("TABLE_SCHEM"), rows.getString("TABLE_NAME"), type.endsWith("VIEW"));
        if (TABLE_TYPES.matcher(type).matches()
            && !SYSTEM_SCHEMAS.contains(entry.schema().toLowerCase(Locale.ROOT))) {
          found.add(entry);
        }
      }
    }
    return found;
  }

  private String nullOrder(Connection connection) throws SQLException {
    DatabaseMetaData rules = connection.getMetaData();
    // These two drivers misreport what their databases do.
    if (vendor() == Vendor.SQLITE || vendor() == Vendor.MARIADB || rules.nullsAreSortedLow()) {
      return "nulls_first_on_asc_last_on_desc";
    }
    if (rules.nullsAreSortedHigh()) {
      return "nulls_last_on_asc_first_on_desc";
    }
    return rules.nullsAreSortedAtStart() ? "nulls_first" : "nulls_last";
  }

  /** No SELECT without a table is portable, and the login may not read every table. */
  private boolean dividesWhole() {
    List<String> probes =
        Sql.concat(
            List.of("SELECT 3 / 2", "VALUES (3 / 2)"),
            Sql.map(
                entries,
                entry ->
                    "SELECT count(*) + 3 / 2 FROM "
                        + quote(entry.schema(), entry.name())
                        + " WHERE 1 = 0"));
    for (String probe : probes) {
      try {
        return session.read(probe, List.of(), row -> row.next() && row.getDouble(1) == 1);
      } catch (Problem refused) {
        // The next spelling may do.
      }
    }
    return false;
  }
}
