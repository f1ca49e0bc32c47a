package dev.sunstone.source;

import dev.sunstone.engine.Column;
import dev.sunstone.engine.ColumnType;
import dev.sunstone.engine.DuckDbEngine;
import dev.sunstone.engine.Engine;
import dev.sunstone.engine.Vendor;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.CaseTwins;
import dev.sunstone.sql.Sql;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * Pulls chosen rows of one remote table into the embedded engine, in the database's own SQL and
 * within the run's snapshot.
 */
public final class Tap {
  /** Packed cells are all in the heap at once, as hexadecimal text and as bytes. */
  private static final long MOST_CELLS_PACKED = 8_000_000;

  private final RemoteTable table;
  private final RemoteDatabase database;
  private final DuckDbEngine engine;

  private Tap(RemoteTable table, DuckDbEngine engine) {
    this.table = table;
    this.database = table.database();
    this.engine = engine;
  }

  /** Nothing for a table that the embedded engine reads itself. */
  public static Optional<Tap> of(Table table, Source source) {
    return table.origin().map(remote -> new Tap(remote, source.embedded()));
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

  public boolean isPostgres() {
    return database.vendor() == Vendor.POSTGRESQL;
  }

  public boolean sharesDatabaseWith(Tap other) {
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
    String text =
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
        "SELECT "
            + Sql.list(
                Sql.asColumns(
                    Sql.map(Util.range(types.size()), i -> types.get(i).cast(Sql.column(i)))))
            + " FROM "
            + text);
  }

  /**
   * Some columns of all the table's {@code rows}, faster than a pull, but a few odd values may
   * arrive as NULL.
   */
  public String sweep(List<Integer> wanted, long rows) {
    List<ColumnType> types = wanted.stream().map(i -> columns().get(i).type()).toList();
    List<PackedColumn> packed =
        types.stream().flatMap(type -> PackedColumn.of(type).stream()).toList();
    if (!isPostgres()
        || packed.size() < wanted.size()
        || rows * wanted.size() > MOST_CELLS_PACKED) {
      return pull(wanted, name(), List.of());
    }
    List<Integer> all = Util.range(wanted.size());
    List<ByteBuffer> cells =
        database
            .session()
            .read(
                "SELECT "
                    + Sql.list(all, i -> packed.get(i).pack(column(wanted.get(i))))
                    + " FROM "
                    + name(),
                List.of(),
                result -> {
                  result.next();
                  List<ByteBuffer> read = new ArrayList<>();
                  for (int i : all) {
                    read.add(ByteBuffer.wrap(result.getBytes(i + 1)));
                  }
                  return read;
                });
    return engine.append(
        all.stream().map(i -> packed.get(i).unpackedType(types.get(i))).toList(),
        appender -> {
          while (cells.get(0).hasRemaining()) {
            appender.beginRow();
            for (int i = 0; i < packed.size(); i++) {
              packed.get(i).unpackNext(cells.get(i), appender);
            }
            appender.endRow();
          }
        });
  }

  public long count(String from, List<Object> values) {
    return database
        .session()
        .read(
            "SELECT count(*) FROM " + from, values, rows -> Engine.all(rows, row -> row.getLong(1)))
        .get(0);
  }
}
