package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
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
import dev.sunstone.connector.Vendor;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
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
import java.util.function.BiFunction;
import java.util.function.Function;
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
  private final Map<Table, Relation> rows = new HashMap<>();
  private final Set<Table> mirrored = new HashSet<>();
  private final Map<Table, String> expanded = new HashMap<>();
  private final Set<Table> underWay = new HashSet<>();

  LocalSource(Origins origins, Links links, Catalog catalog, Instant now, Copying copying) {
    super(origins, links, catalog);
    this.engine = origins.embedded();
    this.copies = new Copies(engine, this::remoteSql, copying == Copying.ON_REQUEST);
    origins.imitate(catalog);
    this.rules = origins.rules();
    rules.ifPresent(own -> own.applyTo(engine));
    engine.stopClock(now);
    this.today = new PortCopies(this, engine::store);
    this.outlines = new PortCopies(this, rows -> engine.store(selectAll(rows).limit(0)));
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
  Queries queriesForToday(String reached) {
    return today.queriesFor(reached);
  }

  @Override
  Relation forDescribing(String reached) {
    return outlines.queriesFor(reached).of(reached);
  }

  @Override
  Relation store(Output port, Relation select) {
    Relation table = engine.store(select);
    today.offer(entryOf(port), table);
    return table;
  }

  @Override
  public void copyAllOf(String reached) {
    if (!origins.sessions().isEmpty()) {
      Definitions.under(this, reached)
          .forEach(each -> catalog().mentionedIn(each).forEach(copies::complete));
    }
  }

  @Override
  public void copy(Function<Table, Collection<Integer>> columnsRead) {
    copies.fill(columnsRead);
  }

  @Override
  public boolean canRunAhead() {
    return origins.sessions().isEmpty() && engine.activity().limits().equals(Limits.NONE);
  }

  @Override
  public Optional<String> expansion(Table table) {
    mirror(table);
    return Optional.ofNullable(expanded.get(table));
  }

  @Override
  public Map<String, String> macros() {
    return origins.macros();
  }

  @Override
  public Relation rows(Table table) {
    Relation known = rows.get(table);
    if (known == null) {
      known = table instanceof RemoteTable remote ? stage(remote, List.of()) : restrict(table);
      rows.put(table, known);
    }
    return known;
  }

  @Override
  public Verdicts verdicts(Table table, List<Text> conditions) {
    Relation all = null;
    if (table instanceof RemoteTable remote) {
      boolean isTestedThere = !conditions.isEmpty() && runsInDatabase(remote, conditions);
      if (isTestedThere || copies.hasRanks(table)) {
        all = stage(remote, isTestedThere ? conditions : List.of());
        rows.putIfAbsent(table, all);
        if (isTestedThere) {
          Relation tested = all;
          return wanted -> tested;
        }
      }
    }
    if (!conditions.isEmpty()) {
      copies.complete(table);
    }
    conditions.forEach(
        condition -> warnIfComparedOtherwise(table, "at " + condition.place(), condition.value()));
    From from = (all == null ? rows(table) : all).as(table.name());
    Exprs tests = each(conditions, own -> condition(table, from, own).cast(ColumnType.BOOLEAN));
    return wanted ->
        selectAll(from).plus(each(wanted, i -> tests.get(i).as(Verdicts.name(i)))).view();
  }

  /**
   * The value names the cell as well as its rank, so that a check is still seen to read the column.
   */
  @Override
  public Optional<Expr> asCompared(Table table, int column) {
    Expr cell = table.cell(column);
    if (table.ownComparison(column).isEmpty()) {
      return Optional.of(cell);
    }
    return RemoteTable.of(table)
        .flatMap(remote -> copies.rank(remote, column))
        .map(rank -> when(cell.isNotNull(), rank));
  }

  @Override
  public boolean meansOtherwise(String function) {
    return rules.filter(own -> own.differs(function)).isPresent();
  }

  @Override
  public Optional<Staged> resultOfOriginal(Text query) {
    return origins.sessions().isEmpty()
        ? Optional.empty()
        : remoteSql().translate(ports().close(query.value())).map(RemoteSql.Query::stage);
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
    Relation rows = selectAll(runnable(sql).as("r", Sql.columns(columns.size())));
    return new Staged((Relation.Table) engine.store(rows), columns);
  }

  @Override
  Relation results(
      List<Expr> bits, Replacements replacements, BiFunction<Expr, Queries, Select> query) {
    // All is printed first, since printing may store rows that must see today's tables.
    Map<Table, String> views =
        ImmutableMap.copyOf(
            Maps.transformValues(replacements.in(engine.variable(WORLD)), engine::sql));
    List<String> inWorlds = Sql.map(bits, bit -> engine.sql(query.apply(bit, observed)));
    Relation.Table results =
        (Relation.Table) engine.store(query.apply(bits.get(0), observed).limit(0));
    try {
      views.forEach(this::defineView);
      for (int i = 0; i < bits.size(); i++) {
        engine.setVariable(WORLD, bits.get(i));
        engine.run("INSERT INTO " + results.sql() + " " + inWorlds.get(i));
      }
    } finally {
      views.keySet().forEach(this::showObserved);
    }
    return results;
  }

  private RemoteSql remoteSql() {
    return origins.remoteSql(catalog(), inputs());
  }

  private String reachWhole(String sql) {
    String reached = reach(sql);
    copyAllOf(reached);
    return reached;
  }

  /** Defines a model's view inside its own schema, where its names resolve. */
  private Relation create(ModelView view, String reached) {
    engine.run("CREATE OR REPLACE VIEW " + view.qualifiedName() + " AS " + reached);
    return view.named();
  }

  private boolean runsInDatabase(Table table, List<Text> conditions) {
    RemoteSql remote = remoteSql();
    return conditions.stream()
        .allMatch(c -> remote.translate(RemoteTable.probe(table, c)).isPresent());
  }

  private Relation stage(RemoteTable table, List<Text> conditions) {
    List<Text> tested =
        table.database().vendor().has(Vendor.Trait.INDEXES_DERIVED_TABLES)
            ? Sql.map(conditions, condition -> IndexedLookups.in(condition, catalog()))
            : conditions;
    return copies.of(table, tested, where(table).orElse(null));
  }

  private Relation restrict(Table table) {
    if (table instanceof ModelView view) {
      String reached = reachWhole(view.sql().value());
      view.define(engine, () -> engine.store(create(view, reached)));
    }
    Relation stored = table.stored();
    Optional<Text> where = where(table);
    if (where.isEmpty()) {
      return stored;
    }
    // Until it is restricted, the table's name means all its rows, for its own `where` to read.
    show(table, stored);
    From from = stored.as(table.name());
    Select kept = selectAll(from).where(condition(table, from, where.get(), table));
    return Volatility.isRowWise(where.get().value()) ? kept.view() : engine.store(kept);
  }

  /** A user's condition as the engine is to run it, once the engine has accepted it. */
  private Expr condition(Table table, From from, Text condition, Table... unmirrored) {
    List<Table> held = Stream.of(unmirrored).filter(underWay::add).toList();
    try {
      Expr sql =
          user(
              CaseTwins.pointAtTwins(reachWhole(condition.value()), Column.names(table.columns())));
      SqlFault.requireAccepted(
          engine, select(lit(1)).from(from).where(sql), condition, table, catalog());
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
    Optional<String> sql = view.definition().map(this::reach);
    if (view instanceof ModelView model) {
      model.define(engine, () -> create(model, sql.orElseThrow()));
    } else if (sql.isEmpty() || !tryToDefine(view, sql.get())) {
      new CutOffFlags(this).warnIfHidden(view);
      return false;
    }
    expanded.put(view, sql.orElseThrow());
    return true;
  }

  private boolean tryToDefine(Table view, String select) {
    try {
      defineView(view, select);
      return true;
    } catch (Problem notInTheEnginesDialect) {
      return false;
    }
  }

  private void showObserved(Table table) {
    show(table, rows(table));
  }

  private void show(Table table, Relation rows) {
    defineView(table, engine.sql(select(table.cells()).from(rows)));
  }

  private void defineView(Table table, String select) {
    engine.run(
        "CREATE OR REPLACE VIEW %s (%s) AS %s"
            .formatted(
                table.qualifiedName(), Sql.list(table.columns(), c -> Sql.name(c.name())), select));
  }
}
