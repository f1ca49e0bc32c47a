package dev.sunstone.source;

import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.InPlaceTable;
import dev.sunstone.catalog.Links;
import dev.sunstone.catalog.ModelView;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.RemoteDatabase;
import dev.sunstone.catalog.SqlFault;
import dev.sunstone.catalog.Staged;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.RemoteEngine;
import dev.sunstone.frontend.text.LetterCase;
import dev.sunstone.frontend.text.Volatility;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.Ord;

/** One database that evaluates a product where its rows are. Nothing is copied out of it. */
final class InPlaceSource extends Source {
  private final RemoteDatabase database;
  private final RemoteEngine engine;
  private final TableSubstitution substitution;
  private final LetterCase letterCase;
  private final Map<Table, Optional<String>> definitions = new HashMap<>();
  private final Map<Table, String> observed = new HashMap<>();
  private final Set<Table> underWay = new HashSet<>();

  private InPlaceSource(
      Origins origins,
      Links links,
      Catalog remote,
      RemoteDatabase database,
      RemoteEngine engine,
      Warnings warnings) {
    super(origins, links, remote.inPlace(engine, database), warnings);
    this.database = database;
    this.engine = engine;
    this.substitution =
        new TableSubstitution(catalog(), engine, engine.searchPath(), database.ownName());
    this.letterCase = new LetterCase(engine::exactName, engine::reserves);
  }

  /** Nothing unless all the tables are in one database that can evaluate a product. */
  static Optional<Source> of(
      Origins origins, Links links, Catalog catalog, Instant now, Warnings warnings) {
    return origins
        .onlyDatabase(catalog)
        .flatMap(
            database ->
                database
                    .vendor()
                    .engine(database.session(), origins.parameters(), now)
                    .map(
                        engine ->
                            new InPlaceSource(
                                origins, links, catalog, database, engine, warnings)));
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public String reach(String sql) {
    return reach(sql, catalog().defaultSchema());
  }

  /** A * over the granted columns alone would run, where the database refuses the port. */
  @Override
  void requireGrants(String reached) {
    Predicate<Table> isPartial = Table::isPartlyGranted;
    if (catalog().mentionedIn(reached).stream().anyMatch(isPartial)) {
      engine.describe(
          substitution.apply(
              reached,
              catalog().defaultSchema(),
              table -> isPartial.test(table) ? ((InPlaceTable) table).ownName() : rows(table)));
    }
  }

  @Override
  public String runnable(String reached) {
    return substitution.apply(reached, catalog().defaultSchema(), this::rows);
  }

  @Override
  public String spelled(Table table, String fragment) {
    return fragment(
        table,
        fragment,
        each -> "SELECT 1 FROM " + table.qualifiedName() + " ORDER BY " + each + "\n");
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
  public String rows(Table table) {
    String known = observed.get(table);
    if (known == null) {
      known = unrestricted(table, Map.of());
      // Until it is restricted, the table's name means all its rows, for its own `where` to read.
      observed.put(table, known);
      Optional<Text> where = where(table);
      if (where.isPresent()) {
        known =
            engine.view(runnable(filtered(table, conditions(table, List.of(where.get())).get(0))));
        observed.put(table, known);
      }
    }
    return known;
  }

  @Override
  public Verdicts verdicts(Table table, List<Text> conditions) {
    String rows = rows(table);
    List<String> tests = conditions.isEmpty() ? List.of() : conditions(table, conditions);
    return wanted ->
        wanted.isEmpty()
            ? rows
            : engine.view(
                runnable(
                    "SELECT *, "
                        + Sql.list(wanted, i -> tests.get(i) + " AS " + Verdicts.name(i))
                        + " FROM "
                        + table.qualifiedName()));
  }

  @Override
  public Staged result(Text query) {
    String reached = reach(query.value());
    describe(query, reached);
    RemoteEngine.Bound bound = engine.bind(runnable(reached));
    return database.stage(bound.sql(), bound.values());
  }

  @Override
  String results(List<String> bits, UnaryOperator<String> reached, Replacements replacements) {
    List<String> results = new ArrayList<>();
    for (String bit : bits) {
      Map<Table, String> replaced = new HashMap<>();
      replacements.in(bit).forEach((table, select) -> replaced.put(table, named(table, select)));
      results.add(inWorld(cast(reached.apply(bit), catalog().defaultSchema(), replaced), bit));
    }
    return engine.store(Sql.unionAll(results));
  }

  private String reach(String sql, String schema) {
    catalog().mentionedIn(sql).forEach(this::definition);
    return letterCase.settle(sql, names(sql), spelled -> accepts(cast(spelled, schema, Map.of())));
  }

  private List<String> names(String sql) {
    return catalog().mentionedIn(sql).stream()
        .flatMap(table -> Sql.concat(List.of(table.name()), Column.names(table.columns())).stream())
        .toList();
  }

  private String cast(String reached, String schema, Map<Table, String> replaced) {
    return substitution.apply(
        reached,
        schema,
        table ->
            replaced.isEmpty() || inputs().containsKey(table)
                ? Objects.requireNonNullElseGet(replaced.get(table), () -> rows(table))
                : unrestricted(table, replaced));
  }

  /** A view of the database has to see its tables as every other reader does. */
  private String unrestricted(Table table, Map<Table, String> replaced) {
    if (table instanceof ModelView && inputs().containsKey(table)) {
      definition(table);
    }
    return expansion(table)
        .filter(
            sql ->
                table instanceof ModelView
                    || withViews(sql).stream()
                        .flatMap(each -> catalog().mentionedIn(each).stream())
                        .anyMatch(below -> replaced.containsKey(below) || where(below).isPresent()))
        .map(sql -> named(table, cast(sql, table.home(), replaced)))
        .orElseGet(table::stored);
  }

  private String named(Table table, String select) {
    return engine.view(
        "SELECT * FROM %s AS renamed(%s)"
            .formatted(
                Sql.enclose(select), Sql.list(table.columns(), column -> Sql.name(column.name()))));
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
    view.define(engine, () -> engine.view(cast(reached, view.schema(), Map.of())));
    return reached;
  }

  /** A login may read a view and not its tables. */
  private Optional<String> readDefinition(Table view) {
    if (inputs().containsKey(view)) {
      return Optional.empty();
    }
    Optional<String> definition = view.definition();
    try {
      if (definition.isPresent()) {
        catalog().list(Sql.name(view.home()));
        String reached = reach(definition.get(), view.home());
        if (engine.describe(cast(reached, view.home(), Map.of())).size() == view.columns().size()) {
          return Optional.of(reached);
        }
      }
    } catch (Problem refused) {
      // The view itself may still be readable.
      refused.rethrowIfOutage();
    }
    warnIfHidden(view);
    return Optional.empty();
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
      tests.add(Sql.enclose(fragment(table, condition.value(), each -> filtered(table, each))));
    }
    if (!accepts(runnable(filtered(table, Sql.and(tests))))) {
      for (Ord<Text> condition : Ord.zip(conditions)) {
        try {
          engine.describe(runnable(filtered(table, tests.get(condition.i))));
        } catch (Problem refusal) {
          throw SqlFault.explain(
              refusal,
              condition.e.withValue(condition.e.value() + "\n" + table.qualifiedName()),
              catalog());
        }
      }
    }
    return tests;
  }

  private String fragment(Table table, String sql, UnaryOperator<String> query) {
    catalog().mentionedIn(sql).forEach(this::definition);
    return letterCase.settle(
        sql,
        Sql.concat(
            names(sql + "\n" + table.qualifiedName()),
            table instanceof PortTable ? Column.names(table.columns()) : List.of()),
        spelled -> accepts(runnable(query.apply(spelled))));
  }

  private static String filtered(Table table, String condition) {
    return "SELECT * FROM " + table.qualifiedName() + " WHERE " + Sql.enclose(condition);
  }

  private boolean accepts(String runnable) {
    try {
      engine.describe(runnable);
      return true;
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return false;
    }
  }
}
