package dev.sunstone.connector;

import com.google.common.base.Suppliers;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The database inside Sunstone's own process. It holds files and copies, and lives for one run. Its
 * methods that take text are for the connectors and the staged copy, which speak its own SQL.
 */
public abstract class EmbeddedEngine extends Engine implements AutoCloseable {
  private static final Supplier<Provider> PROVIDER =
      Suppliers.memoize(() -> Connectors.all(Provider.class).get(0));

  /** The connector that has it. */
  public interface Provider {
    EmbeddedEngine start(Activity activity, Parameters parameters);

    /** A bare connection to an empty database. */
    Connection connect() throws SQLException;

    Dialect dialect();
  }

  public static Provider provider() {
    return PROVIDER.get();
  }

  public abstract void run(String sql);

  @Override
  public abstract Relation.Table load(int width, RowWriter writer);

  /** Stores another engine's result as text. */
  public final Relation load(ResultSet rows, int width) {
    return load(
        width,
        sink -> {
          while (rows.next()) {
            sink.add(cells(rows, 1, width));
          }
        });
  }

  @Override
  public abstract List<Column> describe(String select);

  /** The query's text, for a statement that is not one, such as CREATE VIEW. */
  public final String sql(Relation query) {
    return printing(query, Printed::sql);
  }

  public final <T> List<T> list(String select, RowReader<T> reader) {
    return execute(new Printed(select, false), true, rows -> all(rows, reader));
  }

  public final List<String> texts(String select) {
    return list(select, row -> row.getString(1));
  }

  public final <T> T one(String select, RowReader<T> reader) {
    return list(select, reader).get(0);
  }

  /** Takes what follows the word FROM. */
  public final long count(String from) {
    return one("SELECT count(*) FROM " + from, row -> row.getLong(1));
  }

  public final String store(String select) {
    return create(new Printed(select, false)).orElseThrow().sql();
  }

  public final void drop(String table) {
    free(new Relation.Table(table));
  }

  /** A new, empty table in a file of the scratch folder, with columns named by position. */
  public abstract String createOnDisk(List<ColumnType> types);

  /**
   * A scratch table of these types, with columns named by position. It is filled faster than from
   * text.
   *
   * @param nextCell gives a column's next UUID or Long, which for a moment counts microseconds from
   *     1970
   */
  public abstract String append(
      List<ColumnType> types, BooleanSupplier hasRow, IntFunction<@Nullable Object> nextCell);

  /** Copies a query's rows, with their types, into a table of another engine. */
  public abstract Relation copyTo(EmbeddedEngine target, Relation rows);

  /** Stops the clock for statements that run in the current schema. */
  public abstract void stopClock(Instant now);

  /** The value of a session variable, which a view reads anew each time that it is used. */
  public abstract Expr variable(String name);

  public abstract void setVariable(String name, Expr value);

  @Override
  public final boolean keepsRowOrder() {
    return true;
  }

  @Override
  public abstract void close();

  public final boolean exists(String select) {
    return !list("SELECT 1 FROM (" + select + ") LIMIT 1", row -> true).isEmpty();
  }
}
