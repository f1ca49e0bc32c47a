package dev.sunstone.source;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Tokens;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An open source. The engine gets a view for each table that is used, under the table's own name,
 * so that a product's SQL runs there as it was written.
 */
public final class Source implements AutoCloseable {
  private final Engine engine;
  private final Origins origins;
  private final Catalog catalog;
  private final Warnings warnings;
  private final Copies copies;
  private final Map<Table, Input> inputs = new LinkedHashMap<>();
  private final Map<Table, String> rows = new HashMap<>();
  private final Set<Table> mirrored = new HashSet<>();
  private final Map<Table, String> expanded = new HashMap<>();
  private final Set<Table> underWay = new HashSet<>();

  /** When the rows of remote tables are copied into the engine. */
  public enum Copying {
    AT_ONCE,
    /** Not before {@link Source#copy}, which must come before any query for rows. */
    ON_REQUEST
  }

  /** Opens {@code spec} with the inputs and the parameters of {@code product}. */
  public static Source open(
      SourceSpec spec,
      Product product,
      Instant now,
      Copying copying,
      Activity activity,
      Warnings warnings) {
    Engine engine = new Engine(activity, product.parameters());
    Origins origins = new Origins(engine, product.parameters(), warnings);
    try {
      Source source = new Source(engine, origins, origins.open(spec), copying, warnings);
      Clock.stop(engine, now);
      product.inputs().forEach(source::declare);
      return source;
    } catch (RuntimeException e) {
      origins.close();
      engine.close();
      throw e;
    }
  }

  private Source(
      Engine engine, Origins origins, Catalog catalog, Copying copying, Warnings warnings) {
    this.copies =
        new Copies(engine, () -> origins.remoteSql(catalog, inputs), copying == Copying.ON_REQUEST);
    this.engine = engine;
    this.origins = origins;
    this.catalog = catalog;
    this.warnings = warnings;
  }

  private void declare(Input input) {
    Table table = catalog.table(input.table());
    if (inputs.put(table, input) != null) {
      throw Problem.input(
          input.table().place(), "table " + table + " is under `inputs` twice. Merge the entries.");
    }
    table.configure(input);
  }

  public Engine engine() {
    return engine;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Map<Table, Input> inputs() {
    return Collections.unmodifiableMap(inputs);
  }

  /** Readies the tables that the SQL reads, and gives the SQL as the engine is to run it. */
  public String reach(String sql) {
    List<String> names = new ArrayList<>();
    for (Table table : catalog.mentionedIn(sql)) {
      mirror(table);
      names.add(table.name());
      names.addAll(Column.names(table.columns()));
    }
    return CaseTwins.pointAtTwins(sql, names);
  }

  /** As {@link #reach}, for SQL that may run at once and read any column. */
  public String reachWhole(String sql) {
    String ready = reach(sql);
    withViews(sql).forEach(each -> catalog.mentionedIn(each).forEach(copies::complete));
    return ready;
  }

  /**
   * Copies these columns of each remote table that has been reached. Later ones are copied whole.
   */
  public void copy(Function<Table, Collection<Integer>> columnsRead) {
    copies.fill(columnsRead);
  }

  /** A view's SELECT, if readers are to look through the view. A view under `inputs` is a table. */
  public Optional<String> expansion(Table table) {
    mirror(table);
    return Optional.ofNullable(expanded.get(table));
  }

  /** The SQL and the definitions of all the views that it may read. */
  public List<String> withViews(String sql) {
    List<String> all = new ArrayList<>(List.of(sql));
    for (int i = 0; i < all.size(); i++) {
      catalog.mentionedIn(all.get(i)).stream()
          .flatMap(table -> expansion(table).stream())
          .filter(view -> !all.contains(view))
          .toList()
          .forEach(all::add);
    }
    return all;
  }

  /** The macros of an attached DuckDB database, by name in lower case. */
  public Map<String, String> macros() {
    return origins.macros();
  }

  /** A relation of the engine with the rows that the product means by this table. */
  public String rows(Table table) {
    String known = rows.get(table);
    if (known == null) {
      known = table instanceof RemoteTable remote ? stage(remote, List.of()) : restrict(table);
      rows.put(table, known);
    }
    return known;
  }

  /**
   * The table's rows with one more column for each condition, named by {@link #verdict}: TRUE where
   * the source finds it so, and else FALSE or NULL. All are evaluated in one pass.
   */
  public String rowsWithVerdicts(Table table, List<Text> conditions) {
    if (table instanceof RemoteTable remote
        && !conditions.isEmpty()
        && runsInDatabase(remote, conditions)) {
      String staged = stage(remote, conditions);
      rows.putIfAbsent(table, staged);
      return staged;
    }
    if (!conditions.isEmpty()) {
      copies.complete(table);
    }
    String from = rows(table) + " AS " + Sql.name(table.name());
    List<String> items = new ArrayList<>(List.of("*"));
    for (Text condition : conditions) {
      items.add(
          ColumnType.BOOLEAN.cast(condition(table, from, condition))
              + " AS "
              + verdict(items.size() - 1));
    }
    return "(SELECT " + Sql.list(items) + " FROM " + from + ")";
  }

  /**
   * Warns if a check that runs in the engine, given as SQL, compares a column unlike the source.
   */
  public void warnIfComparedOtherwise(Table table, String check, String sql) {
    Set<String> named = Tokens.names(sql);
    for (int i = 0; i < table.columns().size(); i++) {
      String column = table.columns().get(i).name();
      if (named.contains(column.toLowerCase(Locale.ROOT)) && table.comparesOtherwise(i)) {
        warnings.add(
            "source-differs",
            "Check %s compares %s as plain text, and not by the source's collation or the order of its type."
                .formatted(check, column));
      }
    }
  }

  public static String verdict(int condition) {
    return Sql.name("$verdict" + condition);
  }

  /** What a database other than the engine returns for the query, copied into the engine. */
  public Optional<Staged> remoteResult(Text query) {
    return origins.remoteSql(catalog, inputs).translate(query.value()).map(RemoteSql.Query::stage);
  }

  /** Lets {@code work} see other rows, in columns named by position, under these tables' names. */
  public void withReplaced(Map<Table, String> replacements, Runnable work) {
    try {
      replacements.forEach(this::defineView);
      work.run();
    } finally {
      replacements.keySet().forEach(this::showObserved);
    }
  }

  @Override
  public void close() {
    origins.close();
    engine.close();
  }

  private boolean runsInDatabase(Table table, List<Text> conditions) {
    RemoteSql remote = origins.remoteSql(catalog, inputs);
    return conditions.stream()
        .allMatch(c -> remote.translate(RemoteTable.probe(table, c)).isPresent());
  }

  private String stage(RemoteTable table, List<Text> conditions) {
    return copies.of(table, conditions, where(table).orElse(null));
  }

  private Optional<Text> where(Table table) {
    return Optional.ofNullable(inputs.get(table)).map(Input::where);
  }

  private String restrict(Table table) {
    if (inputs.containsKey(table) && table.isView()) {
      table.definition().ifPresent(sql -> warnIfHiding(table, sql));
    }
    String stored =
        table instanceof ModelView view
            ? view.store(reachWhole(view.sql().value()))
            : table.stored();
    Optional<Text> where = where(table);
    if (where.isEmpty()) {
      return stored;
    }
    // Until it is restricted, the table's name means all its rows, for its own `where` to read.
    defineView(table, visible(table, stored));
    String from = stored + " AS " + Sql.name(table.name());
    String select =
        "SELECT * FROM " + from + " WHERE " + condition(table, from, where.get(), table);
    return Volatility.isRowWise(where.get().value()) ? "(" + select + ")" : engine.store(select);
  }

  private void warnIfHiding(Table view, String definition) {
    for (Table below : catalog.mentionedIn(definition)) {
      Input input = inputs.get(below);
      if (below != view && input != null && !input.checks().isEmpty()) {
        warnings.add(
            "view-not-expanded",
            "View %s is under `inputs`, so it counts as a table, and flags on %s do not reach its readers. Keep the checks on one of the two."
                .formatted(view, below));
      }
    }
  }

  /** A user's condition as the engine is to run it, once the engine has accepted it. */
  private String condition(Table table, String from, Text condition, Table... unmirrored) {
    List<Table> held = Stream.of(unmirrored).filter(underWay::add).toList();
    try {
      String sql =
          Sql.enclose(
              CaseTwins.pointAtTwins(reachWhole(condition.value()), Column.names(table.columns())));
      try {
        engine.describe("SELECT 1 FROM " + from + " WHERE " + sql);
      } catch (Problem refusal) {
        throw SqlFault.explain(
            refusal,
            condition.withValue(condition.value() + "\n" + table.qualifiedName()),
            catalog);
      }
      return sql;
    } finally {
      held.forEach(underWay::remove);
    }
  }

  private void mirror(Table table) {
    if (mirrored.contains(table) || !underWay.add(table)) {
      return;
    }
    try {
      if (inputs.containsKey(table) || !table.isView() || !expand(table)) {
        showObserved(table);
      }
      mirrored.add(table);
    } finally {
      underWay.remove(table);
    }
  }

  private boolean expand(Table view) {
    Optional<String> definition = view.definition();
    if (definition.isPresent()) {
      String sql = reach(definition.get());
      try {
        if (view instanceof ModelView modelView) {
          modelView.create(sql);
        } else {
          defineView(view, sql);
        }
        expanded.put(view, sql);
        return true;
      } catch (Problem notInTheEnginesDialect) {
        if (view instanceof ModelView) {
          throw notInTheEnginesDialect;
        }
      }
    }
    warnings.add(
        "view-not-expanded",
        "The definition of view %s cannot be read, or is not SQL that DuckDB accepts, so flags on its tables do not reach its readers. Select from its tables, or put checks on the view."
            .formatted(view));
    return false;
  }

  private void showObserved(Table table) {
    defineView(table, visible(table, rows(table)));
  }

  private static String visible(Table table, String relation) {
    return "SELECT " + Sql.list(table.columns(), c -> Sql.name(c.name())) + " FROM " + relation;
  }

  private void defineView(Table table, String select) {
    engine.run(
        "CREATE OR REPLACE VIEW %s (%s) AS %s"
            .formatted(
                table.qualifiedName(), Sql.list(table.columns(), c -> Sql.name(c.name())), select));
  }
}
