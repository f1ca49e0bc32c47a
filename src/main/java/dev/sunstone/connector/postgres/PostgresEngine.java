package dev.sunstone.connector.postgres;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Functions;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.connector.Session;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.Spelling;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL, under a login that may only SELECT. It can have no temporary table, so each statement
 * computes the stored tables that it reads. All see one snapshot, and so compute the same rows.
 */
final class PostgresEngine extends RemoteEngine {
  private static final int OLDEST_VERSION = 14;

  /** A function that reads a file, runs text or changes anything has to be declared volatile. */
  private static final String FORBIDDEN =
      """
      SELECT lower(proname) FROM pg_proc
      WHERE (provolatile = 'v' OR proname ~ '^pg_|_to_xml|^current_setting$') AND prorettype <> CAST('tsm_handler' AS regtype)
        AND NOT (pronamespace = CAST('pg_catalog' AS regnamespace) AND proname IN ('random', 'gen_random_uuid', 'clock_timestamp', 'pg_typeof'))
      UNION SELECT relname FROM pg_class WHERE relkind IN ('r', 'v') AND relname ~ '^pg_'\
      """;

  private final PostgresTypes types;
  private final Map<String, List<String>> loaded = new HashMap<>();
  private final Supplier<Functions> functions = Suppliers.memoize(this::readFunctions);
  private final Supplier<Set<String>> reserved = Suppliers.memoize(this::readReserved);
  private boolean prefersHashing;

  PostgresEngine(Session session, Parameters parameters) {
    super(session, parameters);
    this.types = new PostgresTypes(session);
  }

  static boolean isRecentEnough(Session session) {
    return session.ask(c -> c.getMetaData().getDatabaseMajorVersion()) >= OLDEST_VERSION;
  }

  @Override
  public Dialect dialect() {
    return PostgresDialect.POSTGRESQL;
  }

  @Override
  public Functions functions() {
    return functions.get();
  }

  @Override
  public NullCollation nullOrder() {
    return NullCollation.HIGH;
  }

  @Override
  public List<String> searchPath() {
    return list("SELECT unnest(current_schemas(false))", row -> row.getString(1));
  }

  @Override
  public Optional<String> exactName(String name, boolean isQuoted) {
    return Optional.of(isQuoted ? name : Ascii.toLowerCase(name));
  }

  @Override
  public boolean reserves(String word) {
    return reserved.get().contains(Ascii.toLowerCase(word));
  }

  @Override
  public Set<String> collatedColumns(String table) {
    return Set.copyOf(
        session()
            .readWhole(
                "SELECT attname FROM pg_attribute JOIN pg_collation c ON c.oid = attcollation WHERE"
                    + " attrelid = CAST(? AS regclass) AND collname <> 'default'",
                List.of(table),
                rows -> all(rows, row -> row.getString(1))));
  }

  @Override
  public <T> T read(String select, RowReader<T> reader) {
    Bound query = prepare(select);
    return session().read(query.sql(), query.values(), reader);
  }

  /** PostgreSQL runs a query in parallel only if its result is fetched whole. */
  @Override
  public <T> List<T> list(String select, RowReader<T> reader) {
    Bound query = prepare(select);
    return session().readWhole(query.sql(), query.values(), rows -> all(rows, reader));
  }

  @Override
  public List<Column> describe(String select) {
    Bound query = bind("SELECT * FROM " + Sql.enclose(select) + " AS described LIMIT 0");
    return session().readWhole(query.sql(), query.values(), rows -> types.of(rows.getMetaData()));
  }

  @Override
  public String store(String select) {
    return define(select, true);
  }

  @Override
  public Set<String> confine(List<Path> files) {
    return Set.copyOf(list(FORBIDDEN, row -> row.getString(1)));
  }

  @Override
  public boolean keepsRows() {
    return false;
  }

  @Override
  public void drop(String table) {
    Optional.ofNullable(loaded.remove(table)).ifPresent(columns -> forget(table, columns));
  }

  @Override
  public String load(int width, RowWriter writer) {
    List<List<@Nullable String>> columns =
        Stream.<List<@Nullable String>>generate(ArrayList::new).limit(width).toList();
    session()
        .attempt(
            () -> {
              writer.write(
                  cells -> Util.range(width).forEach(i -> columns.get(i).add(cells.get(i))));
              return true;
            });
    List<String> arrays = Sql.map(columns, cells -> parameter(cells.toArray(String[]::new)));
    String table =
        view(
            "SELECT * FROM unnest(%s) AS loaded(%s)"
                .formatted(Sql.list(arrays, name -> ":" + name), Sql.list(Sql.columns(width))));
    loaded.put(table, arrays);
    return table;
  }

  /** The driver would take one of jsonb's operators for a placeholder. */
  @Override
  protected Spelling spelling() {
    return new Spelling() {
      @Override
      public String quotedName(String name, String written) {
        return CaseTwins.plain(written);
      }

      @Override
      public String other(String written) {
        return written.equals("?") ? "??" : written;
      }
    };
  }

  /**
   * Text has no type until it meets one, as its literal has none, and so can be a uuid or an enum.
   */
  @Override
  protected String placeholder(Object value) {
    return value instanceof LocalDate
        ? Sql.cast("?", "date")
        : session().vendor().placeholder(value);
  }

  /** Without statistics the planner expects a row or two, and would compare every pair or sort. */
  private Bound prepare(String select) {
    Bound query = bind(select);
    if (query.readsShared() != prefersHashing) {
      prefersHashing = query.readsShared();
      session()
          .run(
              "SET LOCAL enable_nestloop TO %1$s; SET LOCAL enable_mergejoin TO %1$s"
                  .formatted(prefersHashing ? "off" : "DEFAULT"));
    }
    return query;
  }

  private Set<String> readReserved() {
    return Set.copyOf(
        list(
            "SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')",
            row -> row.getString(1)));
  }

  private Functions readFunctions() {
    Functions found = new Functions(new HashSet<>(), new HashSet<>(), new HashMap<>());
    list(
        """
        SELECT * FROM (
          SELECT lower(proname), prokind = 'a' AS aggregates, proretset,
            CASE WHEN pronamespace <> CAST('pg_catalog' AS regnamespace) AND lanname NOT IN ('c', 'internal')
              THEN coalesce(pg_get_function_sqlbody(p.oid), prosrc) END AS body
          FROM pg_proc p JOIN pg_language l ON l.oid = prolang) AS f
        WHERE aggregates OR proretset OR body IS NOT NULL\
        """,
        row -> {
          if (row.getString(4) != null) {
            found.bodies().merge(row.getString(1), row.getString(4), (a, b) -> a + "\n" + b);
          }
          return (row.getBoolean(2) && found.aggregates().add(row.getString(1)))
              || (row.getBoolean(3) && found.generators().add(row.getString(1)));
        });
    // An operator is known by its signs, and calls its function.
    list(
            "SELECT oprname, lower(proname) FROM pg_operator JOIN pg_proc p ON p.oid = oprcode"
                + " WHERE oprnamespace <> CAST('pg_catalog' AS regnamespace)",
            row -> Map.entry(row.getString(1), row.getString(2)))
        .stream()
        .filter(operator -> found.bodies().containsKey(operator.getValue()))
        .forEach(
            operator ->
                found
                    .bodies()
                    .merge(operator.getKey(), operator.getValue() + "()", (a, b) -> a + "\n" + b));
    return found;
  }
}
