package dev.sunstone.source;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Links;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.RemoteSql;
import dev.sunstone.catalog.RemoteTable;
import dev.sunstone.catalog.Rules;
import dev.sunstone.catalog.SqlFault;
import dev.sunstone.catalog.Staged;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Limits;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Output;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A source that is evaluated in the embedded engine. That gets a view for each table that is used,
 * under the table's own name, so that a product's SQL runs there as it was written.
 */
final class LocalSource extends Source {
  private static final String WORLD = "world";

  private final EmbeddedEngine engine;
  private final Copies copies;
  private final Optional<Rules> rules;
  private final PortCopies today;
  private final PortCopies outlines;
  private final Map<Table, String> rows = new HashMap<>();
  private final Set<Table> mirrored = new HashSet<>();
  private final Map<Table, String> expanded = new HashMap<>();
  private final Set<Table> underWay = new HashSet<>();

  LocalSource(
      Origins origins,
      Links links,
      Catalog catalog,
      Instant now,
      Copying copying,
      Warnings warnings) {
    super(origins, links, catalog, warnings);
    this.engine = origins.embedded();
    this.copies = new Copies(engine, this::remoteSql, copying == Copying.ON_REQUEST);
    origins.imitate(catalog);
    this.rules = origins.rules();
    rules.ifPresent(own -> own.applyTo(engine));
    engine.stopClock(now);
    this.today = new PortCopies(name -> portOf(name).isPresent(), engine::store);
    this.outlines =
        new PortCopies(
            name -> portOf(name).isPresent(),
            select -> engine.store("SELECT * FROM " + Sql.enclose(select) + " LIMIT 0"));
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public String reach(String sql) {
    List<String> names = new ArrayList<>();
    for (Table table : catalog().mentionedIn(sql)) {
      mirror(table);
      names.add(table.name());
      names.addAll(Column.names(table.columns()));
    }
    return withSourcesMeaning(CaseTwins.pointAtTwins(sql, names));
  }

  @Override
  public String spelled(Table table, String fragment) {
    return withSourcesMeaning(super.spelled(table, fragment));
  }

  private String withSourcesMeaning(String sql) {
    return rules.map(own -> own.respell(sql)).orElse(sql);
  }

  @Override
  public String forToday(String reached) {
    return today.shortened(reached);
  }

  @Override
  String forDescribing(String reached) {
    return outlines.shortened(reached);
  }

  @Override
  String store(Output port, String select) {
    String table = engine.store(select);
    today.offer(entryOf(port), table);
    return table;
  }

  @Override
  public void copyAllOf(String reached) {
    if (!origins().sessions().isEmpty()) {
      withViews(reached).forEach(each -> catalog().mentionedIn(each).forEach(copies::complete));
    }
  }

  @Override
  public void copy(Function<Table, Collection<Integer>> columnsRead) {
    copies.fill(columnsRead);
  }

  @Override
  public boolean canRunAhead() {
    return origins().sessions().isEmpty() && engine.activity().limits().equals(Limits.NONE);
  }

  @Override
  public Optional<String> expansion(Table table) {
    mirror(table);
    return Optional.ofNullable(expanded.get(table));
  }

  @Override
  public Map<String, String> macros() {
    return origins().macros();
  }

  @Override
  public String rows(Table table) {
    String known = rows.get(table);
    if (known == null) {
      known = table instanceof RemoteTable remote ? stage(remote, List.of()) : restrict(table);
      rows.put(table, known);
    }
    return known;
  }

  @Override
  public Verdicts verdicts(Table table, List<Text> conditions) {
    String all = null;
    if (table instanceof RemoteTable remote) {
      boolean isTestedThere = !conditions.isEmpty() && runsInDatabase(remote, conditions);
      if (isTestedThere || copies.hasRanks(table)) {
        all = stage(remote, isTestedThere ? conditions : List.of());
        rows.putIfAbsent(table, all);
        if (isTestedThere) {
          String tested = all;
          return wanted -> tested;
        }
      }
    }
    if (!conditions.isEmpty()) {
      copies.complete(table);
    }
    conditions.forEach(
        condition -> warnIfComparedOtherwise(table, "at " + condition.place(), condition.value()));
    String from = (all == null ? rows(table) : all) + " AS " + Sql.name(table.name());
    List<String> tests =
        Sql.map(conditions, each -> ColumnType.BOOLEAN.cast(condition(table, from, each)));
    return wanted ->
        "(SELECT *%s FROM %s)"
            .formatted(
                Sql.clause(",", Sql.map(wanted, i -> tests.get(i) + " AS " + Verdicts.name(i))),
                from);
  }

  /** The rank stands behind the cell's name, by which a check's columns are found in its SQL. */
  @Override
  public Optional<String> asCompared(Table table, int column) {
    String cell = Sql.name(table.columns().get(column).name());
    if (table.ownComparison(column).isEmpty()) {
      return Optional.of(cell);
    }
    return RemoteTable.of(table)
        .flatMap(remote -> copies.rank(remote, column))
        .map(rank -> "CASE WHEN " + cell + " IS NOT NULL THEN " + rank + " END");
  }

  @Override
  public boolean meansOtherwise(String function) {
    return rules.filter(own -> own.differs(function)).isPresent();
  }

  @Override
  public Optional<Staged> resultOfOriginal(Text query) {
    return origins().sessions().isEmpty()
        ? Optional.empty()
        : remoteSql().translate(query.value()).map(RemoteSql.Query::stage);
  }

  /** A model's SQL may span several databases, so that only the engine can run it. */
  @Override
  public Staged result(Text query) {
    Problem refusal = null;
    try {
      Optional<Staged> remote = resultOfOriginal(query);
      if (remote.isPresent()) {
        return remote.get();
      }
    } catch (Problem problem) {
      refusal = problem;
    }
    String sql = reach(query.value());
    List<Column> columns = describe(query, sql);
    if (refusal != null) {
      throw refusal;
    }
    copyAllOf(sql);
    String names = Sql.list(Sql.columns(columns.size()));
    return new Staged(
        engine.store("SELECT * FROM " + Sql.enclose(sql) + " AS r(" + names + ")"), columns);
  }

  @Override
  String results(List<String> bits, UnaryOperator<String> reached, Replacements replacements) {
    Map<Table, String> replaced = replacements.in(engine.variable(WORLD));
    String results = engine.store(inWorld(reached.apply(bits.get(0)), bits.get(0)) + " LIMIT 0");
    try {
      replaced.forEach(this::defineView);
      for (String bit : bits) {
        engine.setVariable(WORLD, bit);
        engine.run("INSERT INTO " + results + " " + inWorld(reached.apply(bit), bit));
      }
    } finally {
      replaced.keySet().forEach(this::showObserved);
    }
    return results;
  }

  private RemoteSql remoteSql() {
    return origins().remoteSql(catalog(), inputs());
  }

  private String reachWhole(String sql) {
    String reached = reach(sql);
    copyAllOf(reached);
    return reached;
  }

  /** Defines a model's view inside its own schema, where its names resolve. */
  private String create(ModelView view, String reached) {
    engine.run("CREATE OR REPLACE VIEW " + view.qualifiedName() + " AS " + reached);
    return view.qualifiedName();
  }

  private boolean runsInDatabase(Table table, List<Text> conditions) {
    RemoteSql remote = remoteSql();
    return conditions.stream()
        .allMatch(c -> remote.translate(RemoteTable.probe(table, c)).isPresent());
  }

  private String stage(RemoteTable table, List<Text> conditions) {
    return copies.of(table, conditions, where(table).orElse(null));
  }

  private String restrict(Table table) {

    if (table instanceof ModelView view) {
      String reached = reachWhole(view.sql().value());
      view.define(engine, () -> engine.store("SELECT * FROM " + create(view, reached)));
    }
    String stored = table.stored();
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
            catalog());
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
      if (inputs().containsKey(table) || !table.isView() || !expand(table)) {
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
          modelView.define(engine, () -> create(modelView, sql));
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
    warnIfHidden(view);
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
