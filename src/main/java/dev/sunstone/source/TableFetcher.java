package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.RemoteDatabase;
import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.Rules;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * Pulls chosen rows of one remote table into the embedded engine, in the database's own SQL and
 * within the run's snapshot.
 */
public final class TableFetcher {

  private final RemoteTable table;
  private final RemoteDatabase database;
  private final EmbeddedEngine engine;

  private TableFetcher(RemoteTable table, EmbeddedEngine engine) {
    this.table = table;
    this.database = table.database();
    this.engine = engine;
  }

  /** Nothing for a table that the embedded engine reads itself. */
  public static Optional<TableFetcher> of(Table table, Source source) {
    return RemoteTable.of(table).map(remote -> new TableFetcher(remote, source.embedded()));
  }

  /** The columns, with the types of their copies. */
  public List<Column> columns() {
    return table.columns();
  }

  public ColumnType type(int position) {
    return columns().get(position).type();
  }

  public int position(Text column) {
    return table.column(column);
  }

  public String name() {
    return table.ownName();
  }

  public String column(int position) {
    return database.quote(table.plainNames().get(position));
  }

  public String placeholder(Object value) {
    return database.vendor().placeholder(value);
  }

  public Vendor vendor() {
    return database.vendor();
  }

  public boolean sharesDatabaseWith(TableFetcher other) {
    return database.equals(other.database);
  }

  /** The database's address without its options, which may hold a password that changes. */
  public String address() {
    return database.session().login().url().replaceFirst("(?s)[?;].*", "");
  }

  public String catalog() {
    return database.ownName();
  }

  public Rules rules() {
    return database.rules().orElseThrow();
  }

  /** A scratch table with some columns, by position, of the rows that follow the word FROM. */
  public Relation pull(List<Integer> wanted, String from, List<Object> values) {
    List<ColumnType> types = Sql.map(wanted, this::type);
    String cells =
        Sql.list(wanted, i -> table.copied(i, name -> database.quote(CaseTwins.plain(name))));
    String scratch = engine.createOnDisk(types);
    database.copy("SELECT " + cells + " FROM " + from, values, types, scratch);
    return new Relation.Table(scratch);
  }

  /**
   * A scratch table with a query's few rows. PostgreSQL works in parallel only if they are fetched
   * whole.
   */
  public Relation pullSummary(String query, List<Object> values, List<ColumnType> types) {
    int width = types.size();
    Engine.RowReader<Relation> load = rows -> engine.load(rows, width);
    Exprs typed = each(Util.range(width), i -> col(i).cast(types.get(i))).byPosition();
    return engine.store(select(typed).from(database.session().readWhole(query, values, load)));
  }

  /**
   * Some columns of all the table's {@code rows}, faster than a pull, but a few odd values may
   * arrive as NULL.
   */
  public Relation sweep(List<Integer> wanted, long rows) {
    List<Column> named = Sql.map(wanted, i -> new Column(column(i), type(i)));
    return vendor()
        .sweep(database.session(), name(), named, rows, engine)
        .<Relation>map(Relation.Table::new)
        .orElseGet(() -> pull(wanted, name(), List.of()));
  }

  public long count(String from, List<Object> values) {
    return Long.parseLong(
        database.session().first("SELECT count(*) FROM " + from, values.toArray()).orElseThrow());
  }
}
