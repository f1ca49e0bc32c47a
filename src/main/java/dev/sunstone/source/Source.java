package dev.sunstone.source;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.sunstone.catalog.Catalog;
import dev.sunstone.catalog.Dataset;
import dev.sunstone.catalog.Links;
import dev.sunstone.catalog.PortEntries;
import dev.sunstone.catalog.PortTable;
import dev.sunstone.catalog.ProductScope;
import dev.sunstone.catalog.Reads;
import dev.sunstone.catalog.SqlFault;
import dev.sunstone.catalog.Staged;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Activity;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.connector.Engine;
import dev.sunstone.connector.Session;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.ClientSql;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.problem.Warnings;
import dev.sunstone.product.Input;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import dev.sunstone.product.SourceSpec;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** An open source: its tables, and the engine in which a product's SQL runs over them. */
public abstract class Source implements AutoCloseable {
  final Origins origins;
  private final Links links;
  private final Catalog catalog;

  private final Map<Table, Input> inputs = new LinkedHashMap<>();
  private final Map<String, List<Column>> described = new HashMap<>();
  private final Map<Output, Text> linked = new HashMap<>();
  private final Map<String, String> reachedPorts = new HashMap<>();
  final Queries observed = new Queries(this, Map.of());
  private final GeneratedColumns generated = new GeneratedColumns(this);
  private final Supplier<Set<String>> forbidden = Suppliers.memoize(this::confine);

  /** When the rows of remote tables are copied into the embedded engine, if they are. */
  public enum Copying {
    AT_ONCE,
    /** Not before {@link Source#copy}, which must come before any query for rows. */
    ON_REQUEST
  }

  /** What tables hold in the world of a bit, in columns named by position. */
  public interface Replacements {
    Map<Table, Relation> in(Expr bit);
  }

  Source(Origins origins, Links links, Catalog catalog) {
    this.links = links;
    this.origins = origins;
    this.catalog = catalog;

    catalog.follow(links.entries());
  }

  /** Opens {@code spec} with the inputs and the parameters of {@code product}. */
  public static Source open(
      SourceSpec spec,
      Product product,
      Instant now,
      Copying copying,
      Activity activity,
      Warnings warnings) {
    Origins origins = new Origins(activity, Links.parameters(product), warnings);
    try {
      Source source = origins.source(spec, product, now, copying);
      source.links.forEachInput(source::declare);
      ImmutableMap.copyOf(source.inputs).forEach(source::redeclare);
      new Snapshots(source.catalog, warnings).hold(product, source.inputs, source.links::sql);
      return source;
    } catch (RuntimeException e) {
      origins.close();
      throw e;
    }
  }

  public abstract Engine engine();

  /** The embedded engine, which is started if the source has not needed it. */
  public final EmbeddedEngine embedded() {
    return origins.embedded();
  }

  public final Catalog catalog() {
    return catalog;
  }

  public final Map<Table, Input> inputs() {
    return Collections.unmodifiableMap(inputs);
  }

  /** What the names of each product of the mesh mean. */
  public final List<ProductScope> scopes() {
    return links.scopes();
  }

  /** Makes a table an input, or gives one other checks under the same `where` and types. */
  public final void redeclare(Table table, Input input) {
    inputs.put(table, input);
    input
        .blamedParents()
        .forEach(parent -> inputs.putIfAbsent(catalog.table(parent.table()), parent));
  }

  /** A port as a table. With no SQL it has no rows, which is enough to try checks on. */
  public final PortTable tableOf(
      ProductScope scope, Output port, List<Column> columns, Optional<String> reached) {
    Supplier<Relation> rows =
        () ->
            reached.isEmpty()
                ? PortTable.outline(columns)
                : storedRows(port, columns, reached.get());
    Dataset dataset = Dataset.ofPort(scope.product(), port);
    PortTable table = new PortTable(scope.title(port), columns, dataset, entryOf(port), rows);
    catalog.hold(table);
    return table;
  }

  /** The values of the parameters in all the SQL that this source gives. */
  public final Parameters parameters() {
    return origins.parameters();
  }

  /** The name of the entry by which other SQL reads a port. */
  public final String entryOf(Output port) {
    return links.entries().nameOf(port);
  }

  public final PortEntries ports() {
    return links.entries();
  }

  /** A port's query, in which each port that it reads has the name of its entry. */
  public final Text sql(Output port) {
    return linked.computeIfAbsent(port, this::link);
  }

  private Text link(Output port) {
    Text query =
        links.sql(
            port.isFromClient() ? port.with(ClientSql.admit(port.sql(), forbidden.get())) : port);
    new CutOffFlags(this).refuseOnly(query);
    return query;
  }

  /** What SQL of this product, or of one upstream of it, reads directly. */
  public final Reads reads(Product owner, Text sql) {
    Reads named = links.reads(owner, sql.value());
    return new Reads(
        ImmutableSet.copyOf(named.tables().stream().map(this::own).toList()), named.ports());
  }

  /** This source's own table for one of a {@link ProductScope}, which is never one in place. */
  public final Table own(Table table) {
    return catalog.resolve(List.of(table.schema(), table.name()), table.schema()).orElse(table);
  }

  /** The port that a query reads, if it reads nothing else. */
  public final Optional<Output> onlyPortOf(Output query) {
    return links.onlyPortOf(query);
  }

  /** Readies the tables that a query reads, and gives it with names that Calcite can tell apart. */
  public abstract String reach(String sql);

  /** Readies a table, with all its columns. */
  public final void reach(Table table) {
    copyAllOf(reach(Dialect.standard().print(table.noRows())));
  }

  /** What {@link #reach} gives for a port that other SQL reads. */
  public final String reachedPort(String entry) {
    String known = reachedPorts.get(entry);
    if (known == null) {
      known = reach(ports().entry(entry).sql());
      reachedPorts.put(entry, known);
    }
    return known;
  }

  /** What {@link #reach} gave, over today's tables. */
  public final Relation runnable(String reached) {
    return observed.of(reached);
  }

  /** As {@link #runnable}, for a condition or a value, which may hold a sub-query. */
  public final Expr value(String reached) {
    Relation.UserQuery own = overTables(new Relation.UserQuery(reached, Map.of()), Map.of());
    return new Expr.User(Template.of(Sql.enclose(own.sql())), Exprs.NONE, own.names());
  }

  /**
   * As {@link #value}, on a row of the table. Where the engine would run a sub-query for each row,
   * a join takes its place if that means the same.
   */
  public Joined joined(Table table, String reached) {
    return new Joined(value(reached), List.of());
  }

  /** Has a query's tables mean the product's rows, or what replaces them, unless they do anyway. */
  Relation.UserQuery overTables(Relation.UserQuery query, Map<Table, Relation> replaced) {
    return query;
  }

  /** As {@link #runnable}, but it may read stored ports, so it cannot be used in a world. */
  public final Relation forToday(String reached) {
    return queriesForToday(reached).of(reached);
  }

  Queries queriesForToday(String reached) {
    return observed;
  }

  /** Today's rows of a query that is linked already, as {@link #sql} gives it. */
  public final Relation today(Text query) {
    String reached = reach(query.value());
    describe(query, reached);
    copyAllOf(reached);
    return forToday(reached);
  }

  /** The same for a query that reads more relations by name. It is not described first. */
  public final Relation today(Text query, Map<String, Relation> given) {
    String reached = reach(query.value());
    copyAllOf(reached);
    return queriesForToday(reached).of(reached, given);
  }

  /** What {@link #runnable} gives, for its columns alone. */
  Relation forDescribing(String reached) {
    return runnable(reached);
  }

  /** Stores a port's rows of today. */
  Relation store(Output port, Relation select) {
    return engine().store(select);
  }

  /** A condition or an ORDER BY list over the table's columns, in the engine's names. */
  public String spelled(Table table, String fragment) {
    return CaseTwins.pointAtTwins(fragment, Column.names(table.columns()));
  }

  /** Says that what {@link #reach} gave may run at once, and may read any column. */
  public void copyAllOf(String reached) {}

  /** Copies these columns of the remote tables reached so far. Later ones are copied whole. */
  public void copy(Function<Table, Collection<Integer>> columnsRead) {}

  /** Whether {@link Engine#expect} is of use, and the tables that are reached have their rows. */
  public boolean canRunAhead() {
    return false;
  }

  /** A view's SELECT, if readers are to look through the view. A view under `inputs` is a table. */
  public abstract Optional<String> expansion(Table table);

  public final GeneratedColumns generated() {
    return generated;
  }

  /** The definitions of the database's own macros and functions, by name in lower case. */
  public abstract Map<String, String> macros();

  /** A relation of the engine with the rows that the product means by this table. */
  public abstract Relation rows(Table table);

  /** Has the source accept the conditions, or fails at the first that it refuses. */
  public abstract Verdicts verdicts(Table table, List<Text> conditions);

  /** Warns if a check's SQL, run in the engine, compares a column unlike the source. */
  public final void warnIfComparedOtherwise(Table table, String check, String sql) {
    String message = "Check %s compares text letter by letter, where the source compares %s.";
    for (String how : table.ownComparisons(sql)) {
      origins.warnings.add("source-differs", message.formatted(check, how));
    }
  }

  /**
   * A value over {@link #verdicts} that is equal, and sorts, as the source says that a column's
   * cells do. It must be asked for first. There is none if the engine cannot follow.
   */
  public Optional<Expr> asCompared(Table table, int column) {
    return Optional.of(table.cell(column));
  }

  /** Whether a function means something else in the engine than in the source. */
  public boolean meansOtherwise(String function) {
    return false;
  }

  /** What a database returns for a query that the engine runs on a copy, if it can run it. */
  public Optional<Staged> resultOfOriginal(Text query) {
    return Optional.empty();
  }

  /** The source's own result for a query, in the embedded engine. */
  public abstract Staged result(Text query);

  /**
   * Stores what a query gives in each of some worlds: its columns, and the world's bit as {@code
   * m}.
   *
   * @param query makes it for a world's bit, from the user's SQL as that world has it
   */
  public final Relation resultsIn(
      List<Expr> bits, Replacements replacements, BiFunction<Expr, Queries, Relation> query) {
    return results(
        bits,
        bit -> generated.inWorld(replacements.in(bit)),
        (bit, queries) -> selectAll(query.apply(bit, queries)).plus(bit.as("m")));
  }

  abstract Relation results(
      List<Expr> bits, Replacements replacements, BiFunction<Expr, Queries, Select> query);

  /** The columns of a port, or an error that says what is wrong with it. */
  public final List<Column> describe(Text query, String reached) {
    try {

      return described.computeIfAbsent(
          reached, absent -> engine().describe(forDescribing(reached)));
    } catch (Problem refusal) {
      throw SqlFault.explain(refusal, query, catalog);
    }
  }

  /** Fails if what has been read so far may not be one state of the source. */
  public final void requireSnapshotHeld() {
    origins.sessions().forEach(Snapshots::requireHeld);
  }

  /** A run ends here, so this is the last moment at which its numbers can be withdrawn. */
  @Override
  public void close() {
    try (Origins closing = origins) {
      closing.sessions().stream().filter(Session::isUsable).forEach(Snapshots::requireHeld);
    }
  }

  /** The condition that chooses an input's rows. */
  public final Optional<Text> where(Table table) {
    return Optional.ofNullable(inputs.get(table)).map(Input::where);
  }

  private Set<String> confine() {
    return engine()
        .confine(catalog.tables().stream().flatMap(table -> table.files().stream()).toList());
  }

  private void declare(Text name, Input input) {
    Table table = catalog.table(name);
    if (inputs.put(table, input) != null) {
      throw Problem.input(
          input.table().place(), "table " + table + " is under `inputs` twice. Merge the entries.");
    }
    table.configure(input);
  }

  private Relation storedRows(Output port, List<Column> columns, String reached) {
    copyAllOf(reached);
    return store(port, PortTable.named(forToday(reached), columns));
  }
}
