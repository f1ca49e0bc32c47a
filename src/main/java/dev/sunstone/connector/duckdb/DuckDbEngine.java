package dev.sunstone.connector.duckdb;

import static dev.sunstone.connector.duckdb.DuckDbDialect.DUCKDB;

import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Clock;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Functions;
import dev.sunstone.connector.Limits;
import dev.sunstone.connector.Summary;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.util.Util;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** An embedded DuckDB that lives for one run. It spills to a scratch folder, and keeps nothing. */
final class DuckDbEngine extends EmbeddedEngine {
  private static final String SCRATCH = "$sunstone";
  private static final String ON_DISK = "$copies";

  private final Activity activity;
  private final Path folder;
  private final DuckDbSession session;
  private final Lookahead lookahead;
  private final Map<Summary, Supplier<Optional<double[]>>> expected = new HashMap<>();
  private final Map<List<Summary>, List<List<double[]>>> summarised = new ConcurrentHashMap<>();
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
    activity
        .limits()
        .memory()
        .ifPresent(bytes -> settings.setProperty("memory_limit", bytes + "B"));
    activity
        .limits()
        .threads()
        .ifPresent(threads -> settings.setProperty("threads", Integer.toString(threads)));
    try {
      session =
          new DuckDbSession(
              (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings),
              activity,
              parameters);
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
  public <T> T read(String select, RowReader<T> reader) {
    return session.read(select, reader);
  }

  /** One connection is enough for these, since the planner needs a core too. */
  @Override
  public void expect(Summary summary) {
    expected.computeIfAbsent(
        summary, absent -> lookahead.start(1, other -> rows(other, summary).get(0)));
  }

  private static List<double[]> rows(DuckDbSession session, Summary summary) {
    int width = summary.items().size();
    return session.read(
        summary.select(DUCKDB, width, "0"), rows -> all(rows, row -> Summary.read(row, width)));
  }

  @Override
  public double[] summarise(Summary summary) {
    return expected
        .getOrDefault(summary, Optional::empty)
        .get()
        .orElseGet(() -> super.summarise(summary));
  }

  @Override
  public List<List<double[]>> summarise(List<Summary> summaries) {
    return Objects.requireNonNullElseGet(
        summarised.remove(summaries), () -> super.summarise(summaries));
  }

  @Override
  public Supplier<String> storeAhead(String select) {
    return storeAhead(select, table -> List.of());
  }

  @Override
  public Supplier<String> storeAhead(String select, Function<String, List<Summary>> then) {
    if (!activity.limits().equals(Limits.NONE)) {
      return super.storeAhead(select);
    }
    String table = scratchName(newScratchTable());
    List<Summary> summaries = then.apply(table);
    Supplier<Optional<String>> stored =
        lookahead.start(
            Lookahead.LANES,
            other -> {
              other.overDrawnValues(() -> other.store(table, select));
              try {
                summarised.put(
                    summaries, summaries.stream().map(summary -> rows(other, summary)).toList());
              } catch (Problem showsAgainInItsTurn) {
                // The table is whole all the same.
              }
              return table;
            });
    return () -> stored.get().orElseGet(super.storeAhead(select));
  }

  @Override
  public List<Column> describe(String select) {
    return list(
        "DESCRIBE " + select,
        row -> new Column(row.getString(1), new ColumnType(row.getString(2))));
  }

  @Override
  public Optional<String> reprint(String select) {
    try {
      return Optional.of(
          one(
              "SELECT json_deserialize_sql(json_serialize_sql(" + Sql.string(select) + "))",
              row -> row.getString(1)));
    } catch (Problem notOneSelect) {
      return Optional.empty();
    }
  }

  @Override
  public String view(String select) {
    return "(" + select + ")";
  }

  @Override
  public String store(String select) {
    return session.store(scratchName(newScratchTable()), select);
  }

  @Override
  public String createOnDisk(List<ColumnType> types) {
    String table = Sql.name(ON_DISK) + ".main." + newScratchTable();
    run(
        "ATTACH IF NOT EXISTS "
            + Sql.string(folder.resolve("copies.duckdb").toString())
            + " AS "
            + Sql.name(ON_DISK));
    create(table, types);
    return table;
  }

  @Override
  public String load(int width, RowWriter writer) {
    return appendRaw(
        Collections.nCopies(width, ColumnType.TEXT),
        appender ->
            writer.write(
                cells -> {
                  activity.check();
                  appender.beginRow();
                  for (String cell : cells) {
                    appender.append(cell);
                  }
                  appender.endRow();
                }));
  }

  private interface Appending {
    void to(DuckDBAppender appender) throws SQLException;
  }

  @Override
  public String append(List<ColumnType> types, TypedWriter rows) {
    return appendRaw(types, appender -> rows.write(new AppenderSink(appender)));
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
    session.run(
        "CREATE TABLE %s (%s)"
            .formatted(
                table,
                Sql.list(Util.range(types.size()), i -> Sql.column(i) + " " + types.get(i).sql())));
  }

  @Override
  public void stopClock(Instant now) {
    Clock.stop(this, now);
  }

  @Override
  public String variable(String name) {
    return DuckDbSession.variable(name);
  }

  @Override
  public void setVariable(String name, String value) {
    run(DuckDbSession.assignment(name, value));
  }

  @Override
  public void drop(String table) {
    session.run("DROP TABLE " + table);
  }

  @Override
  public String copyTo(EmbeddedEngine target, String select) {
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
