package dev.sunstone.connector.trino;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSet;
import dev.sunstone.connector.Clock;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Functions;
import dev.sunstone.connector.JdbcSession;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.linq4j.Ord;
import org.jspecify.annotations.Nullable;

/** A Trino cluster. It has no temporary tables, so stored rows are tables of a scratch schema. */
final class TrinoEngine extends RemoteEngine {
  private static final Pattern UNORDERED = Pattern.compile("\\bmap\\(|\\bjson\\b");

  private static final Pattern NO_TABLES_COLUMN =
      Pattern.compile(
          "Column (type is unknown|name not specified|name '.*' specified more than once)");

  /** What would not come back from JSON, inside an array or a row. */
  private static final Pattern NOT_IN_JSON =
      Pattern.compile("\\b(date|time|timestamp|interval|char|varbinary|uuid|ipaddress)\\b");

  /** Table functions that pass text on to another database, and the schemas of `system`. */
  private static final ImmutableSet<String> FORBIDDEN =
      ImmutableSet.of(
          "query",
          "raw_query",
          "native_query",
          "procedure",
          "sheet",
          "runtime",
          "metadata",
          "jdbc");

  /** By cluster. Listing them takes seconds, and only a restart can add an aggregate function. */
  private static final Cache<String, Functions> FUNCTIONS =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(10)).build();

  private final ScratchSchema scratch;
  private final Instant now;
  private final Map<Relation.Table, String> tables = new HashMap<>();

  TrinoEngine(JdbcSession session, Parameters parameters, Instant now, Text scratch) {
    super(session, parameters);
    this.scratch = new ScratchSchema(session, scratch);
    this.now = now.truncatedTo(ChronoUnit.MILLIS);
  }

  @Override
  public Dialect dialect() {
    return TrinoDialect.TRINO;
  }

  @Override
  public Functions functions() {
    String cluster = session().login().url().replaceFirst("(?s).*?//([^/?]*).*", "$1");
    return FUNCTIONS.asMap().computeIfAbsent(cluster, absent -> readFunctions());
  }

  @Override
  public NullCollation nullOrder() {
    return NullCollation.LAST;
  }

  @Override
  public List<String> searchPath() {
    return Stream.ofNullable(session().<@Nullable String>ask(Connection::getSchema)).toList();
  }

  @Override
  public Set<String> confine(List<Path> files) {
    return FORBIDDEN;
  }

  @Override
  public boolean sharesRows() {
    return false;
  }

  @Override
  public void close() {
    scratch.close();
  }

  @Override
  protected <T> T execute(Printed printed, boolean isSmall, RowReader<T> reader) {
    Bound query = bind(printed.sql());
    return session().read(query.sql(), query.values(), reader);
  }

  @Override
  protected List<Column> describe(String select) {
    return execute(
        new Printed("SELECT * FROM " + Sql.enclose(select) + " LIMIT 0", false),
        true,
        rows -> {
          ResultSetMetaData result = rows.getMetaData();
          List<Column> columns = new ArrayList<>();
          for (int i = 1; i <= result.getColumnCount(); i++) {
            columns.add(new Column(result.getColumnLabel(i), type(result.getColumnTypeName(i))));
          }
          // A result that is not read to its end would count as a failed query.
          rows.next();
          return columns;
        });
  }

  @Override
  protected Optional<Relation.Table> create(Printed query) {
    String select = query.sql();
    try {
      String name = scratch.create(bind(select));
      return Optional.of(held(name, name));
    } catch (Problem refused) {
      if (!NO_TABLES_COLUMN.matcher(refused.getMessage()).find()) {
        throw refused;
      }
      return Optional.of(byPosition(select));
    }
  }

  /**
   * A table's columns each need a name of their own and a type. So each reader gives these their
   * names, and makes a bare NULL anew.
   */
  private Relation.Table byPosition(String select) {
    List<Ord<Column>> columns = Ord.zip(describe(select));
    BiFunction<Ord<Column>, String, String> cell =
        (column, untyped) ->
            (column.e.type().equals(ColumnType.NULL) ? untyped : Sql.column(column.i)) + " AS ";
    String stored =
        "SELECT %s FROM %s AS named(%s)"
            .formatted(
                Sql.list(columns, column -> cell.apply(column, "0") + Sql.column(column.i)),
                Sql.enclose(select),
                Sql.list(Sql.columns(columns.size())));
    String name = scratch.create(bind(stored));
    String items =
        Sql.list(columns, column -> cell.apply(column, "NULL") + Sql.name(column.e.name()));
    return held("(SELECT " + items + " FROM " + name + ")", name);
  }

  private Relation.Table held(String sql, String name) {
    Relation.Table table = new Relation.Table(sql);
    tables.put(table, name);
    return table;
  }

  @Override
  protected void free(Relation.Table table) {
    Optional.ofNullable(tables.remove(table)).ifPresent(scratch::drop);
  }

  /** Trino reads the time anew for each statement. */
  @Override
  protected Spelling spelling() {
    String moment = "from_iso8601_timestamp('" + now + "')";
    return new Spelling() {
      @Override
      public String apply(String sql) {
        return Clock.stoppedIn(sql, moment, "TIMESTAMP");
      }
    };
  }

  @Override
  protected String placeholder(Object value) {
    return "?";
  }

  private Functions readFunctions() {
    Set<String> aggregates = new HashSet<>();
    session()
        .read(
            "SHOW FUNCTIONS",
            List.of(),
            rows ->
                all(
                    rows,
                    row ->
                        row.getString("Function Type").equals("aggregate")
                            && aggregates.add(row.getString("Function"))));
    return new Functions(aggregates, Set.of(), Map.of());
  }

  /**
   * An array or a row cannot be sorted once it holds a NULL, and neither they nor bytes can be cast
   * to text. The names of a row's fields keep their letter case.
   */
  private static ColumnType type(String name) {
    if (name.matches("(array|map|row)\\(.*")) {
      return new ColumnType(
          name, !UNORDERED.matcher(name).find() && NOT_IN_JSON.matcher(name).find());
    }
    String plain = name.replaceFirst("(?<=^varchar)\\(\\d+\\)|(?<=^time|^timestamp)\\(3\\)", "");
    return name.equals("unknown")
        ? ColumnType.NULL
        : new ColumnType(plain.toUpperCase(Locale.ROOT), !name.matches("json|varbinary"));
  }
}
