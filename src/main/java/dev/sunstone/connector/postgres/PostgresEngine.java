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
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL, under a login that may only SELECT. Without temporary tables, each statement computes
 * the stored rows that it reads. All see one snapshot, and so compute the same rows.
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

  private static final String FUNCTIONS =
      """
      SELECT * FROM (
        SELECT lower(proname), prokind = 'a' AS aggregates, proretset,
          CASE WHEN pronamespace <> CAST('pg_catalog' AS regnamespace) AND lanname NOT IN ('c', 'internal')
            THEN coalesce(pg_get_function_sqlbody(p.oid), prosrc) END AS body
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang) AS f
      WHERE aggregates OR proretset OR body IS NOT NULL\
      """;

  private static final String OPERATORS =
      "SELECT oprname, lower(proname) FROM pg_operator JOIN pg_proc p ON p.oid = oprcode"
          + " WHERE oprnamespace <> CAST('pg_catalog' AS regnamespace)";

  /** A value that the login, the database or the URL sets was chosen, and stays. */
  private static final String MORE_MEMORY =
      "SELECT set_config(name, '64MB', true) FROM pg_settings WHERE name = 'work_mem' AND source IN"
          + " ('default', 'configuration file') AND CAST(setting AS int) < 65536";

  private final PostgresTypes types;
  private final Optional<TemporaryTables> scratch;
  private final Map<Relation, List<String>> loaded = new HashMap<>();
  private final Supplier<Functions> functions = Suppliers.memoize(this::readFunctions);
  private final Supplier<Set<String>> reserved = Suppliers.memoize(this::readReserved);
  private boolean prefersHashing;
  private boolean hasMemory;

  PostgresEngine(Session session, Parameters parameters, Optional<TemporaryTables> scratch) {
    super(session, parameters);
    this.scratch = scratch;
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
    return session().texts("SELECT unnest(current_schemas(false))");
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
    String query =
        "SELECT attname FROM pg_attribute JOIN pg_collation c ON c.oid = attcollation WHERE"
            + " attrelid = CAST(? AS regclass) AND collname <> 'default'";
    return Set.copyOf(session().texts(query, table));
  }

  /** PostgreSQL runs a query in parallel only if its result is fetched whole. */
  @Override
  protected <T> T execute(Printed printed, boolean isSmall, RowReader<T> reader) {
    Bound query = ready(printed);
    return isSmall
        ? session().readWhole(query.sql(), query.values(), reader)
        : session().read(query.sql(), query.values(), reader);
  }

  private Bound ready(Printed printed) {
    // Not before the tables are locked, since a query takes the snapshot.
    if (!hasMemory) {
      session().run(MORE_MEMORY);
      hasMemory = true;
    }
    // Without statistics the planner expects a row or two, and would compare every pair or sort.
    if (printed.sharesRows() != prefersHashing) {
      prefersHashing = printed.sharesRows();
      session()
          .run(
              "SET LOCAL enable_nestloop TO %1$s; SET LOCAL enable_mergejoin TO %1$s; SET LOCAL enable_sort TO %1$s"
                  .formatted(prefersHashing ? "off" : "DEFAULT"));
    }
    return bind(printed.sql());
  }

  @Override
  protected List<Column> describe(String select) {
    Bound query = bind("SELECT * FROM " + Sql.enclose(select) + " AS described LIMIT 0");
    return session().readWhole(query.sql(), query.values(), rows -> types.of(rows.getMetaData()));
  }

  @Override
  protected Optional<Relation.Table> create(Printed query) {
    return scratch.flatMap(tables -> tables.create(ready(query)));
  }

  @Override
  public Set<String> confine(List<Path> files) {
    return Set.copyOf(session().texts(FORBIDDEN));
  }

  @Override
  public boolean keepsRows() {
    return scratch.filter(TemporaryTables::hasRoom).isPresent();
  }

  @Override
  protected void free(Relation.Table table) {
    Optional.ofNullable(loaded.remove(table))
        .ifPresentOrElse(this::forget, () -> scratch.ifPresent(tables -> tables.drop(table)));
  }

  @Override
  public Relation load(int width, RowWriter writer) {
    List<List<@Nullable String>> rows = rowsOf(writer);
    List<String> arrays =
        Sql.map(
            Util.range(width),
            i -> parameter(rows.stream().map(row -> row.get(i)).toArray(String[]::new)));
    Relation table =
        new Relation.Table(
            "(SELECT * FROM unnest(%s) AS loaded(%s))"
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

  private Set<String> readReserved() {
    return Set.copyOf(
        session().texts("SELECT word FROM pg_get_keywords() WHERE catcode IN ('R', 'T')"));
  }

  private Functions readFunctions() {
    Map<String, String> bodies = new HashMap<>();
    Functions found = new Functions(new HashSet<>(), new HashSet<>(), bodies);
    BinaryOperator<String> overloads = (one, other) -> one + "\n" + other;
    Session session = session();
    session.list(
        FUNCTIONS,
        row -> {
          if (row.getString(4) != null) {
            bodies.merge(row.getString(1), row.getString(4), overloads);
          }
          return (row.getBoolean(2) && found.aggregates().add(row.getString(1)))
              || (row.getBoolean(3) && found.generators().add(row.getString(1)));
        });
    // An operator is known by its signs, and calls its function.
    session.list(OPERATORS, row -> Map.entry(row.getString(1), row.getString(2))).stream()
        .filter(call -> bodies.containsKey(call.getValue()))
        .forEach(call -> bodies.merge(call.getKey(), call.getValue() + "()", overloads));
    return found;
  }
}
