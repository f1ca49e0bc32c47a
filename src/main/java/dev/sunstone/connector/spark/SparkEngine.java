package dev.sunstone.connector.spark;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Clock;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Functions;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.config.NullCollation;

/**
 * A Spark cluster. Stored tables stay on its executors, as temporary views of the run's own
 * session.
 */
final class SparkEngine extends RemoteEngine {
  private final Supplier<Functions> functions =
      Suppliers.memoize(() -> SparkFunctions.of((SparkSession) session()));

  private static final Pattern ESCAPED_QUOTE = Pattern.compile("(?<!\\\\)(\\\\\\\\)*+\\\\'");

  private static final Set<String> FORBIDDEN =
      SqlText.names(
          "reflect try_reflect java_method identifier from_protobuf to_protobuf from_avro to_avro"
              + " from_xml schema_of_xml python_worker_logs");

  private final Instant now;
  private final SparkSession session;
  private int tables;

  SparkEngine(SparkSession session, Parameters parameters, Instant now) {
    super(session, parameters);
    this.session = session;
    this.now = now.truncatedTo(ChronoUnit.MICROS);

    session.run("SET spark.sql.legacy.allowHashOnMapType = true");
    // Its cost doubles with each check that a filter ORs, until the driver runs out of memory.
    session.run("SET spark.sql.constraintPropagation.enabled = false");
  }

  @Override
  public Dialect dialect() {
    return SparkDialect.SPARK;
  }

  @Override
  public Functions functions() {
    return functions.get();
  }

  @Override
  public NullCollation nullOrder() {
    return NullCollation.LOW;
  }

  @Override
  public List<String> searchPath() {
    return List.of(session().<String>ask(Connection::getSchema));
  }

  @Override
  protected <T> T execute(Printed query, boolean isSmall, RowReader<T> reader) {
    return execute("", query.sql(), reader);
  }

  @Override
  protected List<Column> describe(String select) {
    return described(select).stream()
        .map(column -> new Column(column.getKey(), type(column.getValue())))
        .toList();
  }

  @Override
  public Set<String> collatedColumns(String table) {
    return described("SELECT * FROM " + table).stream()
        .filter(column -> column.getValue().contains(" collate "))
        .map(Map.Entry::getKey)
        .collect(toUnmodifiableSet());
  }

  /** Each column's name, and its type as Spark spells it. */
  private List<Map.Entry<String, String>> described(String select) {
    return execute(
        "DESCRIBE QUERY ",
        select,
        rows -> all(rows, row -> Map.entry(row.getString(1), row.getString(2))));
  }

  @Override
  protected Optional<Relation.Table> create(Printed select) {
    String name = Sql.name("$sunstone" + tables++);
    Bound query = bind(select.sql());
    session.checkpoint(spelling().apply(name), withClockStopped(query.sql()), query.values());
    return Optional.of(new Relation.Table(name));
  }

  /** The end of the session frees them all. */
  @Override
  protected void free(Relation.Table table) {}

  @Override
  public Set<String> confine(List<Path> files) {
    session.run("SET spark.sql.runSQLOnFiles = false");
    session.run("SET spark.sql.variable.substitute = false");
    Set<String> names = new HashSet<>(FORBIDDEN);
    for (String schema : session.show("SCHEMAS", 1)) {
      names.addAll(SparkFunctions.listed(session, " IN " + Sql.backquoted(schema)));
    }
    return names;
  }

  @Override
  public boolean sharesRows() {
    return false;
  }

  @Override
  protected Spelling spelling() {
    return new Spelling() {
      @Override
      public String quotedName(String name, String written) {
        return Sql.backquoted(name);
      }

      /**
       * Spark would read on past such a quote, and so see other tables and strings than Sunstone
       * does.
       */
      @Override
      public String string(String written) {
        if (ESCAPED_QUOTE.matcher(written).find()) {
          throw Problem.of(Problem.Kind.INPUT, "a string holds \\'. Write '' for a quote.", null);
        }
        return written;
      }

      /** Spark reads `FROM t WHERE (flag)` as an alias of t, with a list of columns. */
      @Override
      public String other(String written) {
        return written.equalsIgnoreCase("where") ? "WHERE TRUE AND" : written;
      }
    };
  }

  @Override
  protected String placeholder(Object value) {
    return "?";
  }

  private <T> T execute(String command, String select, RowReader<T> reader) {
    Bound query = bind(select);
    return session().read(command + withClockStopped(query.sql()), query.values(), reader);
  }

  /** Spark reads the time anew for each statement. */
  private String withClockStopped(String sql) {
    return Clock.stoppedIn(sql, "TIMESTAMP '" + now + "'", "TIMESTAMP_NTZ");
  }

  private static ColumnType type(String name) {
    if (name.contains("<")) {
      return new ColumnType(name, !name.contains("map<"));
    }
    if (name.matches("(string|char|varchar)\\b.*")) {
      return new ColumnType("STRING");
    }
    return new ColumnType(name.equals("int") ? "INTEGER" : name.toUpperCase(Locale.ROOT));
  }
}
