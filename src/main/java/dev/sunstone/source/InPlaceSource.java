package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.InPlaceTable;
import dev.sunstone.catalog.Links;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.RemoteDatabase;
import dev.sunstone.catalog.SqlFault;
import dev.sunstone.catalog.Staged;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.LetterCase;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.linq4j.Ord;

/** One database that evaluates a product where its rows are. Nothing is copied out of it. */
final class InPlaceSource extends Source {
  private final RemoteDatabase database;
  private final RemoteEngine engine;
  private final TableSubstitution substitution;
  private final LetterCase letterCase;
  private final SubQueryJoins joins = new SubQueryJoins(this);
  private final Map<Table, Optional<String>> definitions = new HashMap<>();
  private final Map<Table, Relation> rowsOfTables = new HashMap<>();
  private final Set<Table> underWay = new HashSet<>();

  InPlaceSource(
      Origins origins, Links links, Catalog remote, RemoteDatabase database, RemoteEngine engine) {
    super(origins, links, remote.inPlace(engine, database));
    this.database = database;
    this.engine = engine;
    this.substitution = new TableSubstitution(catalog(), engine.searchPath(), database.ownName());
    this.letterCase = new LetterCase(engine::exactName, engine::reserves);
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public String reach(String sql) {
    return reach(sql, catalog().defaultSchema());
  }

  /**
   * First tries the whole tables: the database refuses a * that includes a column with no grant.
   */
  @Override
  Relation forDescribing(String reached) {
    Map<Table, Relation> whole = new HashMap<>();
    catalog().mentionedIn(reached).stream()
        .filter(Table::isPartlyGranted)
        .forEach(table -> whole.put(table, ((InPlaceTable) table).whole()));
    if (!whole.isEmpty()) {
      engine.describe(new Queries(this, whole).of(reached));
    }
    return runnable(reached);
  }

  @Override
  Relation.UserQuery overTables(Relation.UserQuery query, Map<Table, Relation> replaced) {
    return overTables(query, catalog().defaultSchema(), replaced);
  }

  @Override
  public String spelled(Table table, String fragment) {
    return fragment(
        table,
        fragment,
        spelled -> {
          // It may be a list, and so cannot be enclosed.
          Relation.UserQuery own = overTables(new Relation.UserQuery(spelled, Map.of()), Map.of());
          return allOf(table)
              .orderBy(new Expr.User(Template.of(own.sql() + "\n"), Exprs.NONE, own.names()));
        });
  }

  @Override
  public Optional<String> expansion(Table table) {
    Optional<String> definition = definition(table);
    return inputs().containsKey(table) ? Optional.empty() : definition;
  }

  @Override
  public Map<String, String> macros() {
    return engine.functions().bodies();
  }

  @Override
  public Relation rows(Table table) {
    Relation known = rowsOfTables.get(table);
    if (known == null) {
      known = unrestricted(table, Map.of());
      // Until it is restricted, the table's name means all its rows, for its own `where` to read.
      rowsOfTables.put(table, known);
      Optional<Text> where = where(table);
      if (where.isPresent()) {
        known = allOf(table).where(value(conditions(table, List.of(where.get())).get(0))).view();
        rowsOfTables.put(table, known);
      }
    }
    return known;
  }

  @Override
  public Verdicts verdicts(Table table, List<Text> conditions) {
    Relation rows = rows(table);
    List<String> tests = conditions.isEmpty() ? List.of() : conditions(table, conditions);
    return wanted -> {
      Select tested = allOf(table).withItems(new Expr.Star(table.name()));
      for (int i : wanted) {
        Joined test = joined(table, tests.get(i));
        tested = test.addTo(tested).plus(test.value().as(Verdicts.name(i)));
      }
      return wanted.isEmpty() ? rows : tested.view();
    };
  }

  @Override
  public Joined joined(Table table, String reached) {
    return engine.dialect().has(Dialect.Capability.REPEATS_SUB_QUERIES)
        ? joins.of(table, reached)
        : super.joined(table, reached);
  }

  @Override
  public Staged result(Text query) {
    String reached = reach(query.value());
    describe(query, reached);
    return engine.binding(runnable(reached), bound -> database.stage(bound.sql(), bound.values()));
  }

  @Override
  Relation results(
      List<Expr> bits, Replacements replacements, BiFunction<Expr, Queries, Select> query) {
    List<Select> results = new ArrayList<>();
    for (Expr bit : bits) {
      Map<Table, Relation> replaced = new HashMap<>();
      replacements.in(bit).forEach((table, rows) -> replaced.put(table, named(table, rows)));
      results.add(query.apply(bit, new Queries(this, replaced)));
    }
    return engine.store(unionAll(results));
  }

  @Override
  public void close() {
    try {
      engine.close();
    } finally {
      super.close();
    }
  }

  private String reach(String sql, String schema) {
    catalog().mentionedIn(sql).forEach(this::definition);
    boolean isAtHome = schema.equals(catalog().defaultSchema());
    return letterCase.settle(
        sql,
        names(sql),
        spelled -> accepts(isAtHome ? runnable(spelled) : inSchema(spelled, schema, Map.of())));
  }

  private List<String> names(String sql) {
    return catalog().mentionedIn(sql).stream()
        .flatMap(table -> Sql.concat(List.of(table.name()), Column.names(table.columns())).stream())
        .toList();
  }

  private Relation inSchema(String reached, String schema, Map<Table, Relation> replaced) {
    return overTables(new Relation.UserQuery(reached, Map.of()), schema, replaced);
  }

  private Relation.UserQuery overTables(
      Relation.UserQuery query, String schema, Map<Table, Relation> replaced) {
    return substitution.apply(
        query,
        schema,
        table ->
            replaced.isEmpty() || replaced.containsKey(table) || inputs().containsKey(table)
                ? Objects.requireNonNullElseGet(replaced.get(table), () -> rows(table))
                : unrestricted(table, replaced));
  }

  /** A view of the database has to see its tables as every other reader does. */
  private Relation unrestricted(Table table, Map<Table, Relation> replaced) {
    if (table instanceof ModelView && inputs().containsKey(table)) {
      definition(table);
    }
    return expansion(table)
        .filter(
            sql ->
                table instanceof ModelView
                    || Definitions.under(this, sql).stream()
                        .flatMap(each -> catalog().mentionedIn(each).stream())
                        .anyMatch(below -> replaced.containsKey(below) || where(below).isPresent()))
        .map(sql -> named(table, inSchema(sql, table.home(), replaced)))
        .orElseGet(table::stored);
  }

  private static Relation named(Table table, Relation rows) {
    return PortTable.named(rows, table.columns()).view();
  }

  private Optional<String> definition(Table table) {
    Optional<String> known = definitions.getOrDefault(table, Optional.empty());
    if (table.isView() && !definitions.containsKey(table) && underWay.add(table)) {
      try {
        known = table instanceof ModelView view ? Optional.of(define(view)) : readDefinition(table);
        definitions.put(table, known);
      } finally {
        underWay.remove(table);
      }
    }
    return known;
  }

  private String define(ModelView view) {
    String reached = reach(view.sql().value(), view.schema());
    view.define(engine, () -> inSchema(reached, view.schema(), Map.of()).view());
    return reached;
  }

  /** A login may read a view and not its tables. */
  private Optional<String> readDefinition(Table view) {
    if (inputs().containsKey(view)) {
      return Optional.empty();
    }
    Optional<String> definition = view.definition();
    Optional<String> runnable =
        EngineFault.unlessRefused(() -> definition.flatMap(sql -> ifItFits(view, sql)));
    if (runnable.isEmpty()) {
      new CutOffFlags(this).warnIfHidden(view);
    }
    return runnable;
  }

  private Optional<String> ifItFits(Table view, String definition) {
    catalog().list(Sql.name(view.home()));
    String reached = reach(definition, view.home());
    int width = engine.describe(inSchema(reached, view.home(), Map.of())).size();
    return Optional.of(reached).filter(any -> width == view.columns().size());
  }

  /**
   * A user's conditions, once the database has accepted them. It is asked about each only if need
   * be.
   */
  private List<String> conditions(Table table, List<Text> conditions) {
    List<String> tests = new ArrayList<>();
    for (Text condition : conditions) {
      Optional<String> function = Volatility.volatileFunction(condition.value());
      if (function.isPresent()) {
        throw Problem.input(
            condition.place(),
            function.get()
                + "() changes from call to call, so each statement would see other rows. Use a hash"
                + " of the key.");
      }
      tests.add(fragment(table, condition.value(), spelled -> allOf(table).where(value(spelled))));
    }
    if (!accepts(allOf(table).where(each(tests, this::value)))) {
      for (Ord<Text> condition : Ord.zip(conditions)) {
        SqlFault.requireAccepted(
            engine,
            allOf(table).where(value(tests.get(condition.i))),
            condition.e,
            table,
            catalog());
      }
    }
    return tests;
  }

  private String fragment(Table table, String sql, Function<String, Relation> query) {
    catalog().mentionedIn(sql).forEach(this::definition);
    return letterCase.settle(
        sql,
        Sql.concat(
            names(sql + "\n" + table.qualifiedName()),
            table instanceof PortTable ? Column.names(table.columns()) : List.of()),
        spelled -> accepts(query.apply(spelled)));
  }

  Select allOf(Table table) {
    return selectAll(rows(table).as(table.name()));
  }

  boolean accepts(Relation runnable) {
    return EngineFault.isAccepted(() -> engine.describe(runnable));
  }
}
