package dev.sunstone.connector.duckdb;

import static dev.sunstone.connector.duckdb.DuckDbDialect.DUCKDB;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Functions;
import dev.sunstone.connector.Limits;
import dev.sunstone.connector.Summary;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.util.Util;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** An embedded DuckDB that lives for one run. It spills to a scratch folder, and keeps nothing. */
final class DuckDbEngine extends EmbeddedEngine {
  private static final String SCRATCH = "$sunstone";
  private static final String ON_DISK = "$copies";

  private final Activity activity;
  private final Path folder;
  private final DuckDbSession session;
  private final Lookahead lookahead;

  /** The rows of the summaries that were started early, by their SQL. */
  private final Map<String, Supplier<Optional<List<double[]>>>> early = new ConcurrentHashMap<>();

  private int scratchTables;

  DuckDbEngine(Activity activity, Parameters parameters) {
    this.activity = activity;

    this.folder = activity.newFolder();
    Properties settings = new Properties();
    settings.setProperty("temp_directory", folder.resolve("spill").toString());
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    // One statement's internal error must not fail the other ports.
    settings.setProperty("disable_database_invalidation", "true");
    // The first groups a whole table by its key below a join, where a few of its rows would have
    // been looked up. The time of the second grows with the square of a select list.
    settings.setProperty("disabled_optimizers", "partial_aggregate_pushdown,projection_placement");
    // DuckDB 1 takes `x -> x + 1`, and gives NULL for `a // 0`. Users' SQL and views come from
    // there.
    settings.setProperty("lambda_syntax", "ENABLE_SINGLE_ARROW");
    settings.setProperty("error_on_division_by_zero", "false");
    Limits limits = activity.limits();
    limits.memory().ifPresent(bytes -> settings.setProperty("memory_limit", bytes + "B"));
    limits.threads().ifPresent(count -> settings.setProperty("threads", Integer.toString(count)));
    try {
      Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
      session = new DuckDbSession((DuckDBConnection) connection, activity, parameters);
    } catch (SQLException e) {
      activity.delete(folder);
      throw DuckDbFault.problem(e, activity.limits());
    }
    lookahead = new Lookahead(session);
    session.run(
        "SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; CREATE SCHEMA " + Sql.name(SCRATCH));
  }

  @Override
  public Dialect dialect() {
    return DUCKDB;
  }

  @Override
  public Functions functions() {
    return DuckDbFunctions.all(this);
  }

  @Override
  public NullCollation nullOrder() {
    return one(
        "SELECT list(x ORDER BY x)[1] IS NULL, list(x ORDER BY x DESC)[1] IS NULL FROM (VALUES (1),"
            + " (NULL)) t(x)",
        firstIsNull -> {
          if (firstIsNull.getBoolean(1)) {
            return firstIsNull.getBoolean(2) ? NullCollation.FIRST : NullCollation.LOW;
          }
          return firstIsNull.getBoolean(2) ? NullCollation.HIGH : NullCollation.LAST;
        });
  }

  @Override
  public Activity activity() {
    return activity;
  }

  @Override
  public void run(String sql) {
    lookahead.finish();
    session.run(sql);
  }

  @Override
  protected <T> T execute(Printed query, boolean isSmall, RowReader<T> reader) {
    return session.read(query.sql(), reader);
  }

  /** These run on one connection, which leaves a core to the planner. */
  @Override
  public void expect(Select summary) {
    Numbers query = numbers(summary);
    early.computeIfAbsent(query.sql(), absent -> lookahead.start(1, query::rows));
  }

  /** A summary as it is printed, which any connection can run. */
  private record Numbers(String sql, int width) {
    List<double[]> rows(DuckDbSession session) {
      return session.read(sql, rows -> all(rows, row -> Summary.read(row, width)));
    }
  }

  private Numbers numbers(Select summary) {
    int width = summary.items().size();
    return new Numbers(sql(Summary.padded(summary, DUCKDB, width, 0)), width);
  }

  @Override
  public List<List<double[]>> summarise(List<Select> summaries) {
    return Sql.map(Sql.map(summaries, this::numbers), this::rows);
  }

  private List<double[]> rows(Numbers query) {
    return early
        .getOrDefault(query.sql(), Optional::empty)
        .get()
        .orElseGet(() -> query.rows(session));
  }

  @Override
  public Supplier<Relation> storeAhead(Relation query, Function<Relation, List<Select>> then) {
    Supplier<Relation> inItsTurn = super.storeAhead(query, then);
    if (!activity.limits().equals(Limits.NONE)) {
      return inItsTurn;
    }
    String select = sql(query);
    Relation.Table table = new Relation.Table(scratchName(newScratchTable()));
    List<Numbers> summaries = Sql.map(then.apply(table), this::numbers);
    Supplier<Optional<Relation>> stored =
        lookahead.start(
            Lookahead.LANES,
            other -> {
              other.overDrawnValues(() -> other.store(table.sql(), select));
              try {
                summaries.forEach(
                    each ->
                        early.put(each.sql(), Suppliers.ofInstance(Optional.of(each.rows(other)))));
              } catch (Problem showsAgainInItsTurn) {
                // The table is whole all the same.
              }
              return table;
            });
    return () -> stored.get().orElseGet(inItsTurn);
  }

  @Override
  public List<Column> describe(String select) {
    return list(
        "DESCRIBE " + Sql.enclose(select),
        row -> new Column(row.getString(1), new ColumnType(row.getString(2))));
  }

  @Override
  public Optional<String> reprint(String select) {
    try {
      String tree = "json_serialize_sql(" + Sql.string(select) + ")";
      return Optional.of(texts("SELECT json_deserialize_sql(" + tree + ")").get(0));
    } catch (Problem notOneSelect) {
      return Optional.empty();
    }
  }

  @Override
  protected Optional<Relation.Table> create(Printed query) {
    return Optional.of(
        new Relation.Table(session.store(scratchName(newScratchTable()), query.sql())));
  }

  @Override
  protected Optional<Relation.Table> keep(Printed query) {
    return session.overObservedValues(() -> create(query));
  }

  @Override
  public String createOnDisk(List<ColumnType> types) {
    String table = Sql.name(ON_DISK) + ".main." + newScratchTable();
    String file = Sql.string(folder.resolve("copies.duckdb").toString());
    run("ATTACH IF NOT EXISTS " + file + " AS " + Sql.name(ON_DISK));
    create(table, types);
    return table;
  }

  @Override
  public Relation.Table load(int width, RowWriter writer) {
    Appending rows =
        appender ->
            writer.write(
                cells -> {
                  activity.check();
                  appender.beginRow();
                  for (String cell : cells) {
                    appender.append(cell);
                  }
                  appender.endRow();
                });
    return new Relation.Table(appendRaw(Collections.nCopies(width, ColumnType.TEXT), rows));
  }

  private interface Appending {
    void to(DuckDBAppender appender) throws SQLException;
  }

  @Override
  public String append(
      List<ColumnType> types, BooleanSupplier hasRow, IntFunction<@Nullable Object> nextCell) {
    List<Boolean> isMoment = Sql.map(types, type -> type.family() == ColumnType.Family.TIMESTAMP);
    return appendRaw(
        types,
        appender -> {
          while (hasRow.getAsBoolean()) {
            appender.beginRow();
            for (int i = 0; i < types.size(); i++) {
              Object cell = nextCell.apply(i);
              if (cell == null) {
                appender.appendNull();
              } else if (cell instanceof UUID id) {
                appender.appendUUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
              } else if (isMoment.get(i)) {
                appender.appendEpochMicros((long) cell);
              } else {
                appender.append((long) cell);
              }
            }
            appender.endRow();
          }
        });
  }

  private String appendRaw(List<ColumnType> types, Appending rows) {
    String table = newScratchTable();
    create(scratchName(table), types);
    try (DuckDBAppender appender = session.appender("memory", SCRATCH, table)) {
      rows.to(appender);
    } catch (SQLException e) {
      throw DuckDbFault.problem(e, activity.limits());
    }
    return scratchName(table);
  }

  private void create(String table, List<ColumnType> types) {
    String columns =
        Sql.list(Util.range(types.size()), i -> Sql.column(i) + " " + types.get(i).sql());
    session.run("CREATE TABLE " + table + " (" + columns + ")");
  }

  @Override
  public void stopClock(Instant now) {
    run(
        """
        CREATE MACRO "now"() AS %1$s;
        CREATE MACRO "get_current_timestamp"() AS %1$s;
        CREATE MACRO "transaction_timestamp"() AS %1$s;
        CREATE MACRO "current_date"() AS CAST(%1$s AS DATE);
        CREATE MACRO "today"() AS CAST(%1$s AS DATE);
        CREATE MACRO "current_localtimestamp"() AS CAST(%1$s AS TIMESTAMP);
        CREATE MACRO "get_current_time"() AS CAST(%1$s AS TIMETZ);
        CREATE MACRO "current_localtime"() AS CAST(CAST(%1$s AS TIMESTAMP) AS TIME)\
        """
            .formatted(Sql.cast(Sql.string(now.toString()), "TIMESTAMPTZ")));
  }

  @Override
  public Expr variable(String name) {
    return user(Template.of(DuckDbSession.variable(name)));
  }

  @Override
  public void setVariable(String name, Expr value) {
    run(DuckDbSession.assignment(name, DUCKDB.print(value)));
  }

  @Override
  protected void free(Relation.Table table) {
    session.run("DROP TABLE " + table.sql());
  }

  @Override
  public Relation copyTo(EmbeddedEngine target, Relation rows) {
    String file = Sql.string(folder.resolve(newScratchTable() + ".duckdb").toString());
    run("ATTACH " + file + " AS \"$copy\"");
    try {
      run("CREATE TABLE \"$copy\".main.copied AS " + sql(rows));
    } finally {
      run("DETACH \"$copy\"");
    }
    target.run("ATTACH " + file + " AS \"$copy\" (READ_ONLY)");
    try {
      return target.store(new Relation.Table("\"$copy\".main.copied"));
    } finally {
      target.run("DETACH \"$copy\"");
    }
  }

  /** From now on no statement can open a file but these, and those of the scratch folder. */
  @Override
  public Set<String> confine(List<Path> files) {
    run(
        "SET allowed_directories = [%s]; SET allowed_paths = [%s]; SET enable_external_access = false"
            .formatted(
                Sql.string(folder + "/"),
                Sql.list(files, file -> Sql.string(file.toAbsolutePath().toString()))));
    return DuckDbFunctions.forbidden(this);
  }

  @Override
  public <T> T overDrawnValues(Supplier<T> work) {
    return session.overDrawnValues(work);
  }

  @Override
  public void close() {
    try (session) {
      lookahead.close();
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
}
