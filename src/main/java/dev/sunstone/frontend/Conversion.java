package dev.sunstone.frontend;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.dialect.Desugaring;
import dev.sunstone.frontend.dialect.QueryRewriter;
import dev.sunstone.frontend.dialect.Sorting;
import dev.sunstone.frontend.dialect.Vocabulary;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Has Calcite parse, validate and convert one query, in which a WITH entry or a view is a leaf. */
final class Conversion {
  private static final String ENTRIES = "$with";
  private static final SqlRexConvertletTable NO_CASTS =
      call ->
          call.getOperator() instanceof SourceOperator || call.getKind() == SqlKind.EQUALS
              ? (context, same) ->
                  context
                      .getRexBuilder()
                      .makeCall(
                          same.getOperator(),
                          same.getOperandList().stream().map(context::convertExpression).toList())
              : StandardConvertletTable.INSTANCE.get(call);

  private final Planner planner;
  private final Source source;
  private final RelOptCluster cluster;
  private final Optimiser optimiser;

  private final Desugaring.Standard text;
  private final String schema;
  private final List<String> columns;
  private final Map<String, Definition> entries = new LinkedHashMap<>();
  private final List<Table> tables;
  private final Vocabulary vocabulary;
  private String alias = "";

  /** A logical plan, and what was seen on the way to it. */
  private record Converted(RelNode plan, QueryRewriter rewriter) {}

  /** Takes the names that are to replace those of the first columns. */
  Conversion(
      Planner planner,
      Definition.Title title,
      Desugaring.Standard text,
      Scope scope,
      List<String> columns) {
    this.planner = planner;
    this.source = planner.source();
    this.cluster = planner.cluster();
    this.optimiser = new Optimiser(cluster, source.engine(), title);

    this.text = text;
    this.schema = scope.schema();
    this.columns = columns;
    for (Scope.Bound bound : scope.namedIn(text.sql())) {
      Optional<Definition> plan = bound.definition();
      entries.put(
          bound.name(),
          plan.orElseThrow(() -> new Unplannable("`" + bound.name() + "` has no plan")));
    }
    this.tables = Mentions.tablesIn(source, text.sql(), entries.keySet());
    Map<String, RelDataType> types = Maps.transformValues(entries, Definition::rowType);
    this.vocabulary = new Vocabulary(source, planner.nullOrder(), text.sql(), tables, types);
  }

  static RelDataType renamed(RelOptCluster cluster, RelDataType type, List<String> first) {
    List<String> names =
        Sql.map(
            Util.range(type.getFieldCount()),
            i -> (i < first.size() ? first : type.getFieldNames()).get(i));
    return cluster
        .getTypeFactory()
        .createStructType(
            RelOptUtil.getFieldTypeList(type), SqlValidatorUtil.uniquify(names, true));
  }

  /**
   * Throws {@link Unplannable} for whatever Calcite throws, since the database is the judge of the
   * SQL.
   */
  Definition definition() {
    return Unplannable.guarding(
        () -> {
          Converted plain = convert(false, false);
          // Calcite refuses some ORDER BY lists, so they are given to it only where they can
          // matter.
          RelNode plan =
              plain.rewriter.droppedOrder() && InheritedOrder.hasReader(plain.plan)
                  ? convert(true, false).plan
                  : plain.plan;
          return optimiser.define(
              optimiser.handOrdersUp(plan),
              renamed(cluster, plan.getRowType(), columns),
              plain.rewriter.sorting(),
              plain.rewriter.sortsInside(),
              Suppliers.memoize(this::inOrder));
        });
  }

  private Definition.InOrder inOrder() {
    try {
      return Unplannable.guarding(
          () -> {
            InheritedOrder.Ordered rows = optimiser.withOrder(convert(true, true).plan);
            Optional<Definition> wider =
                rows.keys().isEmpty() ? Optional.empty() : Optional.of(withKeys(rows.rows()));
            return new Definition.InOrder(wider, rows.keys(), rows.isLost());
          });
    } catch (Unplannable e) {
      return Definition.InOrder.LOST;
    }
  }

  private Definition withKeys(RelNode rows) {
    RelDataType type = renamed(cluster, rows.getRowType(), columns);
    return optimiser.define(rows, type, Sorting.PLAIN, true, () -> Definition.InOrder.LOST);
  }

  /**
   * The database has accepted the SQL, so a column that is not grouped has one value in its group.
   * Calcite's non-strict GROUP BY allows that, but misreads a ROLLUP, so it is only a second try.
   */
  private Converted convert(boolean keepsInnerOrders, boolean keepsOwnOrder) {
    try {
      return convert(keepsInnerOrders, keepsOwnOrder, SqlConformanceEnum.LENIENT);
    } catch (CalciteContextException e) {
      if (!source.engine().dialect().has(Dialect.Capability.GROUPS_BY_KEY)
          || !Unplannable.firstLine(e).contains("is not being grouped")
          || QueryRewriter.hasGroupingSets(QueryRewriter.parse(text, vocabulary))) {
        throw e;
      }
      return convert(
          keepsInnerOrders,
          keepsOwnOrder,
          new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
            @Override
            public boolean isNonStrictGroupBy() {
              return true;
            }
          });
    }
  }

  private Converted convert(
      boolean keepsInnerOrders, boolean keepsOwnOrder, SqlConformance conformance) {

    SqlNode tree = QueryRewriter.parse(text, vocabulary);
    CalciteCatalogReader catalog = catalog();
    SqlValidator validator =
        SqlValidatorUtil.newValidator(
            SqlStdOperatorTable.instance(),
            catalog,
            cluster.getTypeFactory(),
            SqlValidator.Config.DEFAULT
                .withConformance(conformance)
                .withIdentifierExpansion(true)
                .withDefaultNullCollation(planner.nullOrder()));
    QueryRewriter rewriter = new QueryRewriter(vocabulary, keepsInnerOrders);
    SqlNode query = keepsOwnOrder ? rewriter.query(tree) : rewriter.port(tree);
    SqlToRelConverter converter = converter(validator, catalog);
    RelNode plan =
        optimiser.pass(
            "convert",
            () -> converter.convertQuery(validator.validate(query), false, true).project());
    return new Converted(optimiser.lowerMarks(plan), rewriter);
  }

  private SqlToRelConverter converter(SqlValidator validator, CalciteCatalogReader catalog) {
    SqlToRelConverter.Config config =
        SqlToRelConverter.config()
            .withExpand(false)
            .withRemoveSortInSubQuery(false)
            .withHintStrategyTable(GroupBy.STRATEGIES)
            .withTrimUnusedFields(false)
            .withRelBuilderFactory(Optimiser.BUILDERS)
            .withRelBuilderConfigTransform(Optimiser::literally);
    return new SqlToRelConverter(null, validator, catalog, cluster, NO_CASTS, config) {
      private final Set<Blackboard> grouping = Sets.newIdentityHashSet();

      /** Calcite's plans keep no alias, so it is noted for the leaf that is made next. */
      @Override
      protected void convertFrom(
          Blackboard board, @Nullable SqlNode from, @Nullable List<String> names) {
        if (from instanceof SqlCall call && call.getKind() == SqlKind.AS) {
          alias = call.operand(1).toString();
        }
        super.convertFrom(board, from, names);
      }

      /** Calcite calls this for a DISTINCT too. */
      @Override
      protected RelNode createAggregate(
          Blackboard board,
          ImmutableBitSet groups,
          ImmutableList<ImmutableBitSet> sets,
          List<AggregateCall> calls) {
        RelNode aggregate = super.createAggregate(board, groups, sets, calls);
        return grouping.contains(board) ? GroupBy.marked(aggregate) : aggregate;
      }

      @Override
      protected void convertAgg(
          Blackboard board, SqlSelect select, List<SqlNode> order, List<SqlNode> extra) {
        grouping.add(board);
        super.convertAgg(board, select, order, extra);
        grouping.remove(board);
      }
    };
  }

  private CalciteCatalogReader catalog() {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    Map<String, CalciteSchema> schemas = new HashMap<>();
    Function<String, CalciteSchema> named =
        name -> schemas.computeIfAbsent(name, absent -> root.add(name, new AbstractSchema()));
    entries.forEach(
        (name, entry) -> {
          CalciteTable rows =
              new CalciteTable(entry.rowType(), type -> Read.of(cluster, type, entry, alias));
          named.apply(ENTRIES).add(name, rows);
        });
    for (Table table : tables) {
      RelDataType rowType = CalciteTable.rowType(cluster.getTypeFactory(), table.columns());
      named
          .apply(table.schema())
          .add(table.name(), new CalciteTable(rowType, type -> read(table, type)));
    }
    List<List<String>> path =
        Stream.concat(
                Sql.concat(List.of(ENTRIES), source.catalog().path(schema)).stream().map(List::of),
                Stream.of(List.<String>of()))
            .toList();
    return new CalciteCatalogReader(
        root,
        SqlNameMatchers.withCaseSensitive(false),
        path,
        cluster.getTypeFactory(),
        CalciteConnectionConfig.DEFAULT) {};
  }

  private Read read(Table table, RelDataType type) {
    return planner
        .view(table)
        .map(view -> Read.of(cluster, type, view, alias))
        .orElseGet(() -> Read.of(cluster, type, table, alias));
  }
}
