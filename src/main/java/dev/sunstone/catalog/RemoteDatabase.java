package dev.sunstone.catalog;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Inheritance;
import dev.sunstone.connector.Listing;
import dev.sunstone.connector.Session;
import dev.sunstone.connector.TextCells;
import dev.sunstone.connector.Vendor;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A database that is read through its JDBC driver. */
public final class RemoteDatabase implements Database {
  /** Rows pass through the engine's memory as text, so many at a time. */
  private static final int ROWS_PER_INSERT = 500_000;

  private final Supplier<EmbeddedEngine> embedded;
  private final Map<String, String> schemaNames = new HashMap<>();
  private final Session session;
  private final Listing listing;
  private final String quote;
  private final Supplier<Inheritance> inheritance =
      Suppliers.memoize(() -> vendor().inheritance(session()));

  public RemoteDatabase(Session session, Supplier<EmbeddedEngine> embedded) {
    this.embedded = embedded;
    this.session = session;
    try {
      this.quote =
          session.ask(connection -> connection.getMetaData().getIdentifierQuoteString().strip());
      this.listing = session.vendor().listing(session);

    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public List<String> schemas() {
    return listing.schemas();
  }

  @Override
  public String defaultSchema() {
    return schemas().size() == 1
        ? schemas().get(0)
        : session.ask(connection -> Objects.toString(connection.getSchema(), Listing.NO_SCHEMA));
  }

  @Override
  public List<Table> tables(String schema, String shownAs) {
    schemaNames.putIfAbsent(schema, shownAs);
    return listing.in(schema).stream()
        .<Table>map(entry -> new RemoteTable(this, schema, shownAs, entry.name(), entry.isView()))
        .toList();
  }

  @Override
  public boolean listsSlowly() {
    return listing.isSlow();
  }

  @Override
  public void close() {
    session.close();
  }

  @Override
  public Optional<Rules> rules() {
    return Optional.of(
        new Rules(session.ask(this::nullOrder), dividesWhole(), session.login().protocol()));
  }

  Inheritance inheritance() {
    return inheritance.get();
  }

  public Session session() {
    return session;
  }

  /** The first part of a three-part name. */
  public String ownName() {
    return String.valueOf(session.<String>ask(Connection::getCatalog));
  }

  /** For each schema that the product sees, the name by which it does. */
  Map<String, String> schemaNames() {
    return schemaNames;
  }

  boolean hasSchemas() {
    return listing.hasSchemas();
  }

  public Vendor vendor() {
    return session.vendor();
  }

  public String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }

  String quote(String schema, String name) {
    return listing.hasSchemas() ? quote(schema) + "." + quote(name) : quote(name);
  }

  /** The types of a query, which has to be one that is cheap to run. */
  RemoteTypes describe(String sql, List<Object> values) {
    return session.read(sql, values, rows -> new RemoteTypes(vendor(), rows.getMetaData()));
  }

  /**
   * Streams a query's rows into a new table of the engine. A column whose type depends on its
   * values is kept as text until they are known.
   */
  public Staged stage(String sql, List<Object> values) {
    return session.read(sql, values, this::stage);
  }

  private Staged stage(ResultSet rows) throws SQLException {
    EmbeddedEngine engine = embedded.get();
    RemoteTypes types = new RemoteTypes(vendor(), rows.getMetaData());
    List<Column> columns = new ArrayList<>(types.columns());
    List<ColumnType> stored = new ArrayList<>(Column.types(columns));
    List<Integer> undecided =
        Util.range(columns.size()).stream().filter(types::dependsOnValues).toList();
    undecided.forEach(i -> stored.set(i, ColumnType.TEXT));
    String table = engine.createOnDisk(stored);
    types.watchNumbers();
    copy(rows, types, stored, table);
    for (int i : undecided) {
      String value = Sql.column(i);
      ColumnType type = types.typeSeen(i, () -> hasFractions(table, Sql.column(i)));
      if (type.isText()) {
        type = ofTexts(table, value, columns.get(i).type());
        value = TextCells.PLAIN.parse(value, type);
      }
      columns.set(i, new Column(columns.get(i).name(), type));
      engine.run(
          "ALTER TABLE %s ALTER %s TYPE %s USING %s"
              .formatted(table, Sql.column(i), type.sql(), value));
    }
    return new Staged(new Relation.Table(table), columns);
  }

  /** SQLite gives its dates as text, which is read as in a table's copy if all of it can be. */
  private ColumnType ofTexts(String table, String text, ColumnType declared) {
    return Stream.of(declared, ColumnType.TIMESTAMP)
        .filter(type -> declared.isOrdered() && !declared.isNumeric())
        .filter(
            type ->
                !holds(
                    table,
                    text + " IS NOT NULL AND " + TextCells.PLAIN.parse(text, type) + " IS NULL"))
        .findFirst()
        .orElse(ColumnType.TEXT);
  }

  private boolean hasFractions(String table, String text) {
    return holds(table, "NOT " + TextCells.matchesWhole(text, "-?\\d{1,38}(\\.0*)?"));
  }

  private boolean holds(String table, String condition) {
    return embedded.get().exists("SELECT 1 FROM " + table + " WHERE " + condition);
  }

  /**
   * Streams a query's rows into what INSERT INTO takes: a table of the engine, and a list of its
   * columns.
   */
  public void copy(String sql, List<Object> values, List<ColumnType> stored, String target) {
    session.read(
        sql,
        values,
        rows -> copy(rows, new RemoteTypes(vendor(), rows.getMetaData()), stored, target));
  }

  private long copy(ResultSet rows, RemoteTypes types, List<ColumnType> stored, String target) {
    EmbeddedEngine engine = embedded.get();
    long[] copied = {0};
    Engine.RowWriter batch =
        sink -> {
          List<@Nullable String> cells = new ArrayList<>();
          for (int i = 0;
              i < ROWS_PER_INSERT && session.attempt(() -> types.next(rows, cells));
              i++) {
            sink.add(cells);
            copied[0]++;
          }
        };
    String values = Sql.list(types.conversions(stored));
    long before;
    do {
      before = copied[0];
      String text = engine.load(types.columns().size(), batch).sql();
      engine.run("INSERT INTO " + target + " SELECT " + values + " FROM " + text);
      engine.drop(text);
    } while (copied[0] - before == ROWS_PER_INSERT);
    return copied[0];
  }

  private String nullOrder(Connection connection) throws SQLException {
    DatabaseMetaData rules = connection.getMetaData();
    if (vendor().has(Vendor.Trait.NULLS_SORT_LOW) || rules.nullsAreSortedLow()) {
      return "nulls_first_on_asc_last_on_desc";
    }
    if (rules.nullsAreSortedHigh()) {
      return "nulls_last_on_asc_first_on_desc";
    }
    return rules.nullsAreSortedAtStart() ? "nulls_first" : "nulls_last";
  }

  /** No SELECT without a table is portable, and the login may not read every table. */
  private boolean dividesWhole() {
    List<String> probes = new ArrayList<>(List.of("SELECT 3 / 2", "VALUES (3 / 2)"));
    for (String schema : listing.isSlow() ? List.<String>of() : schemas()) {
      for (Listing.Entry table : listing.in(schema)) {
        probes.add("SELECT count(*) + 3 / 2 FROM " + quote(schema, table.name()) + " WHERE 1 = 0");
      }
    }
    for (String probe : probes) {
      try {
        return session.first(probe).filter(half -> Double.parseDouble(half) == 1).isPresent();
      } catch (Problem refused) {
        // The next spelling may do.
      }
    }
    return false;
  }
}
