package dev.sunstone.catalog;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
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
  private final Supplier<Relation> rows;

  /** Takes the name of the entry by which other SQL reads the port. */
  public PortTable(
      String title, List<Column> columns, Dataset dataset, String entry, Supplier<Relation> rows) {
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
  public Relation stored() {
    return rows.get();
  }

  /** A query with these columns and no rows. */
  public static Relation outline(List<Column> columns) {
    return select(each(columns, column -> NULL.cast(column.type()).as(column.name()))).limit(0);
  }

  /** The rows under the names of these columns. */
  public static Relation named(Relation rows, List<Column> columns) {
    return selectAll(rows.as("port", Column.names(columns)));
  }
}
