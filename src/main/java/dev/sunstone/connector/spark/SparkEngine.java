package dev.sunstone.connector.spark;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Functions;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Problem;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A Spark cluster. Stored tables stay on its executors, as temporary views of the run's own
 * session.
 */
final class SparkEngine extends RemoteEngine {
  private final Supplier<Functions> functions =
      Suppliers.memoize(() -> SparkFunctions.of((SparkSession) session()));

  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(?<![\\w.`])(?:(current_date|current_timestamp)\\b(?:\\s*\\(\\s*\\))?|(now|curdate|localtimestamp)\\s*\\(\\s*\\))"
              + "|'(?:[^']++|'')*+'|`[^`]*+`");

  private static final Pattern ESCAPED_QUOTE = Pattern.compile("(?<!\\\\)(\\\\\\\\)*+\\\\'");

  private static final ImmutableSet<String> FORBIDDEN =
      ImmutableSet.of(
          "reflect",
          "try_reflect",
          "java_method",
          "identifier",
          "from_protobuf",
          "to_protobuf",
          "from_avro",
          "to_avro",
          "from_xml",
          "schema_of_xml",
          "python_worker_logs");

  private final Instant now;
  private final SparkSession session;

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
  public <T> T read(String select, RowReader<T> reader) {
    return execute("", select, reader);
  }

  @Override
  public List<Column> describe(String select) {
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
  public String store(String select) {
    String name = newName();
    Bound query = bind(select);
    session.checkpoint(spelling().apply(name), withClockStopped(query.sql()), query.values());
    return name;
  }

  /** The end of the session frees them all. */
  @Override
  public void drop(String table) {}

  @Override
  public boolean sharesWithItems() {
    return false;
  }

  @Override
  public Set<String> confine(List<Path> files) {
    session.run("SET spark.sql.runSQLOnFiles = false");
    session.run("SET spark.sql.variable.substitute = false");
    Set<String> names = new HashSet<>(FORBIDDEN);
    for (String schema : session.show("SCHEMAS", 1)) {
      session
          .show("USER FUNCTIONS IN " + Sql.backquoted(schema), 1)
          .forEach(name -> names.add(SqlText.lastPart(name).toLowerCase(Locale.ROOT)));
    }
    return names;
  }

  @Override
  public boolean sharesRows() {
    return false;
  }

  @Override
  public String load(int width, RowWriter writer) {
    List<String> rows = new ArrayList<>();
    session.attempt(
        () -> {
          writer.write(
              cells ->
                  rows.add("(" + Sql.list(Util.range(width), i -> literal(cells.get(i))) + ")"));
          return true;
        });
    return view(
        "SELECT %s FROM (VALUES %s) AS loaded(%s) WHERE %s"
            .formatted(
                Sql.list(Sql.asColumns(Sql.map(Sql.columns(width), dialect()::text))),
                rows.isEmpty()
                    ? "(" + Sql.list(Collections.nCopies(width, "NULL")) + ")"
                    : Sql.list(rows),
                Sql.list(Sql.columns(width)),
                !rows.isEmpty()));
  }

  private String literal(@Nullable String text) {
    return text == null ? "NULL" : dialect().string(text);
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
    String moment = "TIMESTAMP '" + now + "'";
    return CLOCK
        .matcher(sql)
        .replaceAll(
            call ->
                switch (Ascii.toLowerCase(
                    Objects.toString(call.group(1), Objects.toString(call.group(2), "")))) {
                  case "current_timestamp", "now" -> moment;
                  case "current_date", "curdate" -> Sql.cast(moment, "DATE");
                  case "localtimestamp" -> Sql.cast(moment, "TIMESTAMP_NTZ");
                  default -> Matcher.quoteReplacement(call.group());
                });
  }

  private static ColumnType type(String name) {
    if (name.contains("<")) {
      return new ColumnType(name, !name.contains("map<"));
    }
    return new ColumnType(
        name.matches("(string|char|varchar)\\b.*")
            ? "STRING"
            : name.equals("int") ? "INTEGER" : name.toUpperCase(Locale.ROOT));
  }
}
