package dev.sunstone.source;

import dev.sunstone.sql.Parameters;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** An embedded DuckDB that lives for one run. It spills to a scratch folder, and keeps nothing. */
public final class Engine implements AutoCloseable {
  private static final String SCRATCH = "$sunstone";
  private static final String ON_DISK = "$copies";

  private final Activity activity;
  private final Parameters parameters;
  private final Path folder;
  private final DuckDBConnection connection;
  private int scratchTables;

  /** Reads the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Writes rows whose cells are text or null. */
  public interface RowWriter {
    void write(RowSink sink) throws SQLException;
  }

  /** Takes one row. */
  public interface RowSink {
    void add(List<@Nullable String> cells) throws SQLException;
  }

  Engine(Activity activity, Parameters parameters) {
    this.activity = activity;
    this.parameters = parameters;
    this.folder = activity.newFolder();
    Properties settings = new Properties();
    settings.setProperty("temp_directory", folder.resolve("spill").toString());
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    try {
      connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
      run("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; CREATE SCHEMA " + Sql.name(SCRATCH));
      for (Map.Entry<String, Object> parameter : parameters.values().entrySet()) {
        try (PreparedStatement set =
            connection.prepareStatement(Dialect.setVariable(variable(parameter.getKey()), "?"))) {
          set.setObject(1, parameter.getValue());
          set.execute();
        }
      }
    } catch (SQLException e) {
      activity.delete(folder);
      throw EngineFault.problem(e);
    }
  }

  /** Reads a sum, which is NULL over no rows. DuckDB's driver would give NaN for that. */
  public static double sum(ResultSet row, int column) throws SQLException {
    double sum = row.getDouble(column);
    return row.wasNull() ? 0 : sum;
  }

  public Activity activity() {
    return activity;
  }

  public void run(String sql) {
    try (Statement statement = connection.createStatement()) {
      activity.executing(statement, () -> statement.execute(bind(sql)));
    } catch (SQLException e) {
      throw EngineFault.problem(e);
    }
  }

  /** Gives {@code reader} the whole result, before its first row. It may run other statements. */
  public <T> T read(String select, RowReader<T> reader) {
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            activity.executing(statement, () -> statement.executeQuery(bind(select)))) {
      return reader.read(rows);
    } catch (SQLException e) {
      throw EngineFault.problem(e);
    }
  }

  public <T> List<T> list(String select, RowReader<T> reader) {
    return read(
        select,
        rows -> {
          List<T> result = new ArrayList<>();
          while (rows.next()) {
            result.add(reader.read(rows));
          }
          return result;
        });
  }

  public <T> T one(String select, RowReader<T> reader) {
    return list(select, reader).get(0);
  }

  public long count(String from) {
    return one("SELECT count(*) FROM " + from, row -> row.getLong(1));
  }

  public boolean exists(String select) {
    return one("SELECT EXISTS (" + select + ")", row -> row.getBoolean(1));
  }

  /** The columns of a query, found without running it. */
  public List<Column> describe(String select) {
    return list(
        "DESCRIBE " + select,
        row -> new Column(row.getString(1), new ColumnType(row.getString(2))));
  }

  /** Keeps a query's rows until they are dropped or the run ends, and gives the table's name. */
  public String store(String select) {
    String table = scratchName(newScratchTable());
    run("CREATE TABLE " + table + " AS " + select);
    return table;
  }

  /** Stores a query's rows while {@code use} runs. */
  public <T> T withStored(String select, Function<String, T> use) {
    String table = store(select);
    try {
      return use.apply(table);
    } finally {
      drop(table);
    }
  }

  /** A new, empty table in a file of the scratch folder, with columns named by position. */
  String createOnDisk(List<ColumnType> types) {
    String table = Sql.name(ON_DISK) + ".main." + newScratchTable();
    run(
        "ATTACH IF NOT EXISTS "
            + Sql.string(folder.resolve("copies.duckdb").toString())
            + " AS "
            + Sql.name(ON_DISK));
    run(
        "CREATE TABLE "
            + table
            + " ("
            + Sql.list(Util.range(types.size()), i -> Sql.column(i) + " " + types.get(i).sql())
            + ")");
    return table;
  }

  /** Stores rows of text, in columns named by position. */
  public String load(int width, RowWriter writer) {
    String table = newScratchTable();
    run(
        "CREATE TABLE %s (%s)"
            .formatted(scratchName(table), Sql.list(Sql.columns(width), c -> c + " VARCHAR")));
    try (DuckDBAppender appender = connection.createAppender("memory", SCRATCH, table)) {
      writer.write(
          cells -> {
            activity.check();
            appender.beginRow();
            for (String cell : cells) {
              appender.append(cell);
            }
            appender.endRow();
          });
    } catch (SQLException e) {
      throw EngineFault.problem(e);
    }
    return scratchName(table);
  }

  public void drop(String table) {
    run("DROP TABLE " + table);
  }

  /** Copies a query's rows, with their types, into a table of another engine. */
  public String copyTo(Engine target, String select) {
    String file = Sql.string(folder.resolve(newScratchTable() + ".duckdb").toString());
    run("ATTACH " + file + " AS \"$copy\"");
    try {
      run("CREATE TABLE \"$copy\".main.copied AS " + select);
    } finally {
      run("DETACH \"$copy\"");
    }
    target.run("ATTACH " + file + " AS \"$copy\" (READ_ONLY)");
    try {
      return target.store("SELECT * FROM \"$copy\".main.copied");
    } finally {
      target.run("DETACH \"$copy\"");
    }
  }

  /**
   * Runs statements over drawn values, in which a whole-number division by zero gives NULL, and
   * rows come in any order.
   */
  public <T> T overDrawnValues(Supplier<T> work) {
    run("SET error_on_division_by_zero = false; SET preserve_insertion_order = false");
    try {
      return work.get();
    } finally {
      run("RESET error_on_division_by_zero; RESET preserve_insertion_order");
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw EngineFault.problem(e);
    } finally {
      activity.delete(folder);
    }
  }

  private String newScratchTable() {
    return "t" + scratchTables++;
  }

  private static String scratchName(String table) {
    return "memory." + Sql.name(SCRATCH, table);
  }

  /** A view cannot hold a placeholder, so parameters are bound once, as variables. */
  private String bind(String sql) {
    return parameters.mark(sql, name -> Dialect.variable(variable(name)));
  }

  private String variable(String parameter) {
    return "p" + List.copyOf(parameters.values().keySet()).indexOf(parameter);
  }
}
