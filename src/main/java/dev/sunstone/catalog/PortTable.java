package dev.sunstone.catalog;

import com.google.common.base.Suppliers;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.Supplier;

/**
 * A port's rows of today as a table, for the checks that stay on the port. No SQL of the user's can
 * name it.
 */
public final class PortTable extends Table {
  static final String SCHEMA = "$ports";

  private final List<Column> columns;
  private final Dataset dataset;
  private final String entry;
  private final Supplier<String> rows;

  /** Takes the name of the WITH entry by which other SQL reads the port. */
  public PortTable(
      String title, List<Column> columns, Dataset dataset, String entry, Supplier<String> rows) {
    super(SCHEMA, title);
    this.columns = columns;
    this.dataset = dataset;
    this.entry = entry;
    this.rows = Suppliers.memoize(rows::get);
  }

  public String entry() {
    return entry;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Dataset dataset() {
    return dataset;
  }

  @Override
  public String stored() {
    return rows.get();
  }

  /** A query with these columns and no rows. */
  public static String outline(List<Column> columns) {
    return named(
        "SELECT " + Sql.list(columns, column -> column.type().cast("NULL")) + " LIMIT 0", columns);
  }

  public static String named(String select, List<Column> columns) {
    return "SELECT * FROM %s AS port(%s)"
        .formatted(Sql.enclose(select), Sql.list(columns, column -> Sql.name(column.name())));
  }
}
