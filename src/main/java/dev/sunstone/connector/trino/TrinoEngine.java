package dev.sunstone.connector.trino;

import com.google.common.base.Suppliers;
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
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.config.NullCollation;
import org.jspecify.annotations.Nullable;

/** A Trino cluster. It has no temporary tables, so stored rows are tables of a scratch schema. */
final class TrinoEngine extends RemoteEngine {
  private static final Pattern UNORDERED = Pattern.compile("\\bmap\\(|\\bjson\\b");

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

  private final ScratchSchema scratch;
  private final Instant now;
  private final Map<Relation.Table, String> tables = new HashMap<>();
  private final Supplier<Functions> functions = Suppliers.memoize(this::readFunctions);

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
    return functions.get();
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
          return columns;
        });
  }

  @Override
  protected Relation.Table create(String select) {
    try {
      String name = scratch.create(bind(select));
      return held(name, name);
    } catch (Problem refused) {
      if (!refused.getMessage().contains("Column type is unknown")) {
        throw refused;
      }
      return withUntypedNulls(select);
    }
  }

  /** No table can have a column that is a bare NULL, so each reader makes that anew. */
  private Relation.Table withUntypedNulls(String select) {
    List<Column> columns = describe(select);
    Function<String, String> items =
        untyped ->
            Sql.list(
                columns,
                column ->
                    (column.type().equals(ColumnType.NULL) ? untyped + " AS " : "")
                        + Sql.name(column.name()));
    String name =
        scratch.create(bind("SELECT " + items.apply("0") + " FROM " + Sql.enclose(select)));
    return held("(SELECT " + items.apply("NULL") + " FROM " + name + ")", name);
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

  /** The names of a row's fields keep their letter case. */
  private static ColumnType type(String name) {
    if (name.matches("(array|map|row)\\(.*|json")) {
      return new ColumnType(name.equals("json") ? "JSON" : name, !UNORDERED.matcher(name).find());
    }
    return name.equals("unknown")
        ? ColumnType.NULL
        : new ColumnType(
            name.replaceFirst("(?<=^varchar)\\(\\d+\\)|(?<=^time|^timestamp)\\(3\\)", "")
                .toUpperCase(Locale.ROOT));
  }
}
