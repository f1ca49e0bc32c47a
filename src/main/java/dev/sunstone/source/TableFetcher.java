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

  public int position(Text column) {
    return table.column(column);
  }

  public String name() {
    return table.ownName();
  }

  public String column(int position) {
    return database.quote(CaseTwins.plain(columns().get(position).name()));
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

  /**
   * A scratch table with some columns, named by position, of the rows that follow the word FROM.
   */
  public String pull(List<Integer> wanted, String from, List<Object> values) {
    List<ColumnType> types = wanted.stream().map(i -> columns().get(i).type()).toList();
    String scratch = engine.createOnDisk(types);
    database.copy(
        "SELECT "
            + Sql.list(wanted, i -> table.copied(i, name -> database.quote(CaseTwins.plain(name))))
            + " FROM "
            + from,
        values,
        types,
        scratch);
    return scratch;
  }

  /**
   * A scratch table with a query's few rows. PostgreSQL works in parallel only if they are fetched
   * whole.
   */
  public String pullSummary(String select, List<Object> values, List<ColumnType> types) {
    Relation text =
        database
            .session()
            .readWhole(
                select,
                values,
                rows ->
                    engine.load(
                        types.size(),
                        sink -> {
                          while (rows.next()) {
                            sink.add(Engine.cells(rows, 1, types.size()));
                          }
                        }));
    return engine.store(
        engine.sql(
            select(each(Util.range(types.size()), i -> col(i).cast(types.get(i))).byPosition())
                .from(text)));
  }

  /**
   * Some columns of all the table's {@code rows}, faster than a pull, but a few odd values may
   * arrive as NULL.
   */
  public String sweep(List<Integer> wanted, long rows) {
    return database
        .vendor()
        .sweep(
            database.session(),
            name(),
            wanted.stream().map(i -> new Column(column(i), columns().get(i).type())).toList(),
            rows,
            engine)
        .orElseGet(() -> pull(wanted, name(), List.of()));
  }

  public long count(String from, List<Object> values) {
    return database
        .session()
        .read(
            "SELECT count(*) FROM " + from, values, rows -> Engine.all(rows, row -> row.getLong(1)))
        .get(0);
  }
}
