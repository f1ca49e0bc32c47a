package dev.sunstone.frontend;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.dialect.Desugaring;
import dev.sunstone.frontend.dialect.Sorting;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.frontend.text.InnerQueries;
import dev.sunstone.frontend.text.TableNames;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;

/**
 * Plans the ports of a run as one graph of {@link Definition}s. A query is taken apart at its WITH
 * clause, and Calcite plans each part. A part that it cannot plan is kept as SQL, without those of
 * its sub-queries that can stand alone.
 */
public final class Planner {
  private final Source source;
  private final RelOptCluster cluster;
  private final NullCollation nullOrder;
  private final Map<String, Definition> ports = new HashMap<>();
  private final Map<Table, Definition> views = new HashMap<>();
  private final Set<Table> underWay = new HashSet<>();
  private int parts;

  /** A query to be planned. The names of a WITH entry's columns replace its own. */
  private record Part(Definition.Title title, String sql, Scope scope, List<String> columns) {
    Part with(String other, Scope around) {
      return new Part(title, other, around, columns);
    }
  }

  public Planner(Source source) {
    this.source = source;
    VolcanoPlanner traits = new VolcanoPlanner();
    traits.addRelTraitDef(ConventionTraitDef.INSTANCE);
    traits.addRelTraitDef(RelCollationTraitDef.INSTANCE);
    this.cluster =
        RelOptCluster.create(
            traits, new RexBuilder(new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT)));
    cluster.setHintStrategies(GroupBy.STRATEGIES);
    this.nullOrder = source.engine().nullOrder();
  }

  /**
   * Takes the port's SQL as {@link Source#reach} gave it, and the columns that the database finds
   * in it.
   */
  public Definition plan(Output port, String title, String sql, List<Column> columns) {
    Part whole = ofPort(title, sql);
    try {
      return requireWidth(port(source.entryOf(port), () -> whole), columns);
    } catch (Unplannable e) {
      Definition kept = opaque(whole, columns, List.of(), e.reason());
      ports.put(source.entryOf(port), kept);
      return kept;
    }
  }

  /** A port's query, with the definition of each port that it reads in its scope. */
  private Part ofPort(String title, String sql) {
    Scope scope = new Scope(source.catalog().defaultSchema(), List.of());
    for (String entry : source.ports().readBy(sql)) {
      Optional<Definition> definition;
      try {
        String name = source.ports().entry(entry).port();
        definition = Optional.of(port(entry, () -> ofPort(name, source.reachedPort(entry))));
      } catch (Unplannable e) {
        definition = Optional.empty();
      }
      scope = scope.with(new Scope.Bound(entry, entry, definition, null));
    }
    return new Part(new Definition.Title(Definition.Kind.PORT, title), sql, scope, List.of());
  }

  /**
   * A view's definition, if readers are to look through it, or that of a table which has generated
   * columns. It is planned whole, or not at all.
   */
  Optional<Definition> view(Table table) {
    // Inside its own definition, a table's name means the stored rows.
    if (!views.containsKey(table) && underWay.add(table)) {
      try {
        Definition.Title title =
            new Definition.Title(Definition.Kind.VIEW, CaseTwins.plain(table.fullName()));
        source
            .expansion(table)
            .map(sql -> view(table, title, sql))
            .or(
                () ->
                    source
                        .generated()
                        .over(table, table.named())
                        .map(Dialect.standard()::print)
                        .map(sql -> view(table, Definition.Title.SUB_QUERY, sql)))
            .ifPresent(definition -> views.put(table, definition));
      } finally {
        underWay.remove(table);
      }
    }
    return Optional.ofNullable(views.get(table));
  }

  private Definition view(Table table, Definition.Title title, String sql) {
    Part part = new Part(title, sql, new Scope(table.home(), List.of()), List.of());
    try {
      return requireWidth(define(part, false), table.columns());
    } catch (Unplannable e) {
      Part stored = part.with(allOf(table.qualifiedName()), part.scope);
      return opaque(stored, table.columns(), List.of(), e.reason());
    }
  }

  private Definition port(String entry, Supplier<Part> part) {
    Definition known = ports.get(entry);
    if (known == null) {
      known = define(part.get(), true);
      ports.put(entry, known);
    }
    return known;
  }

  /** Only SQL that {@code runsAlone}, outside any view's schema, can be kept as an opaque part. */
  private Definition define(Part whole, boolean runsAlone) {
    WithClause clause = WithClause.of(whole.sql);
    Part body =
        whole.with(clause.body(), bind(clause, whole.scope, Definition.Kind.CTE, runsAlone));
    if (!runsAlone) {
      return convert(body);
    }
    body = lifting(body, inner -> !WithClause.of(inner).entries().isEmpty());
    try {
      return convert(body);
    } catch (Unplannable failure) {
      Part rest = lifting(body, inner -> true);
      try {
        return rest.sql.equals(body.sql) ? opaque(rest, failure.reason()) : convert(rest);
      } catch (Unplannable again) {
        return opaque(rest, again.reason());
      }
    }
  }

  private Scope bind(WithClause clause, Scope outer, Definition.Kind kind, boolean runsAlone) {
    Scope scope = outer;
    for (WithClause.Entry entry : clause.entries()) {
      Part part =
          new Part(new Definition.Title(kind, entry.name()), entry.query(), scope, entry.columns());
      Optional<Definition> definition;
      try {
        boolean recurs = clause.isRecursive() && entry.isNamedIn(TableNames.plain(entry.query()));
        definition =
            recurs
                ? Optional.of(part).filter(any -> runsAlone).map(own -> recursive(own, entry))
                : Optional.of(define(part, runsAlone));
      } catch (Unplannable e) {
        if (!runsAlone) {
          throw e;
        }
        definition = Optional.empty();
      }
      scope =
          scope.with(
              new Scope.Bound(
                  entry.name(), entry.spelling(), definition, new Scope.Written(clause, entry)));
    }
    return scope;
  }

  private Definition recursive(Part part, WithClause.Entry entry) {
    return opaque(
        part.with("WITH RECURSIVE " + entry.text() + " " + allOf(entry.spelling()), part.scope),
        "the plan has no operator for WITH RECURSIVE");
  }

  /** A query in the product's own SQL of all that a name stands for. */
  private static String allOf(String name) {
    return Dialect.standard().print(new Relation.Table(name));
  }

  /**
   * Makes a definition of each such sub-query that reads no outer row, which the database can tell.
   */
  private Part lifting(Part part, Predicate<String> which) {
    List<String> entries = new ArrayList<>();
    String rest =
        InnerQueries.replace(
            part.sql,
            inner -> {
              if (!which.test(inner) || columns(part.scope, inner).isEmpty()) {
                return inner;
              }
              String name = "sunstone_part_" + parts++;
              entries.add(name + " AS " + Sql.enclose(inner));
              return allOf(name);
            });
    WithClause lifted = WithClause.of(WithClause.prepend(entries, allOf("none")));
    return part.with(rest, bind(lifted, part.scope, Definition.Kind.SUB_QUERY, true));
  }

  private Definition convert(Part part) {
    Function<Desugaring.Standard, Definition> convert =
        sql -> new Conversion(this, part.title, sql, part.scope, part.columns).definition();
    try {
      return convert.apply(new Desugaring.Standard(part.sql, false));
    } catch (Unplannable failure) {
      Desugaring.Standard standard =
          Unplannable.guarding(
              () ->
                  new Desugaring(source, query -> columns(part.scope, query).map(Column::names))
                      .of(part.sql));
      try {
        if (!standard.sql().equals(part.sql)) {
          return convert.apply(standard);
        }
      } catch (Unplannable again) {
        // The first reason is about the SQL as the user wrote it.
        failure.addSuppressed(again);
      }
      throw failure;
    }
  }

  /** An input's order shows only if its SQL runs with its reader's, so then there are no inputs. */
  private Definition opaque(Part part, String reason) {
    List<Scope.Bound> named = part.scope.namedIn(part.sql);
    boolean areApart =
        named.stream()
            .allMatch(
                bound ->
                    bound.definition().filter(own -> own.sorting() == Sorting.NONE).isPresent());
    List<OpaqueSql.Input> inputs = new ArrayList<>();
    for (Scope.Bound bound : areApart ? named : List.<Scope.Bound>of()) {
      List<Column> columns =
          columns(part.scope, allOf(bound.spelling())).orElseThrow(() -> new Unplannable(reason));
      inputs.add(
          new OpaqueSql.Input(
              bound.spelling(), requireWidth(bound.definition().orElseThrow(), columns), columns));
    }
    return opaque(
        part,
        columns(part.scope, part.sql).orElseThrow(() -> new Unplannable(reason)),
        inputs,
        reason);
  }

  private Definition opaque(
      Part part, List<Column> columns, List<OpaqueSql.Input> inputs, String reason) {
    String closed = part.scope.close(source.engine().dialect(), part.sql);
    String text = inputs.isEmpty() ? closed : part.sql;
    List<String> hiding =
        inputs.isEmpty() ? List.of() : Sql.map(part.scope.namedIn(part.sql), Scope.Bound::name);
    RelDataType type = CalciteTable.rowType(cluster.getTypeFactory(), columns);
    Relation runnable = source.runnable(closed);
    OpaqueSql sql =
        new OpaqueSql(reason, text, runnable, columns, inputs, new Mentions(source, text, hiding));
    return new Definition(
        part.title, cluster, Conversion.renamed(cluster, type, part.columns), sql);
  }

  private Optional<List<Column>> columns(Scope scope, String sql) {
    try {
      return Optional.of(
          source.engine().describe(source.runnable(scope.close(source.engine().dialect(), sql))));
    } catch (Problem refused) {
      refused.rethrowIfOutage();
      return Optional.empty();
    }
  }

  private static Definition requireWidth(Definition definition, List<Column> columns) {
    if (definition.rowType().getFieldCount() != columns.size()) {
      throw new Unplannable("Calcite finds other columns in it than the database does");
    }
    return definition;
  }

  Source source() {
    return source;
  }

  RelOptCluster cluster() {
    return cluster;
  }

  NullCollation nullOrder() {
    return nullOrder;
  }
}
