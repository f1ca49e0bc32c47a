package dev.sunstone.parse;

import com.google.common.base.Throwables;
import dev.sunstone.engine.Dialect;
import dev.sunstone.problem.Problem;
import dev.sunstone.source.Source;
import dev.sunstone.source.Table;
import dev.sunstone.sql.Parameters;
import dev.sunstone.sql.ParsedSql;
import dev.sunstone.sql.Tokens;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.commons.lang3.StringUtils;

/** Has Calcite parse, validate, decorrelate and optimise a query. */
public final class Planner {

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

  private final Source source;
  private final Parameters parameters;
  private final RelOptCluster cluster;
  private final NullCollation nullCollation;

  public Planner(Source source) {
    this.source = source;
    this.parameters = source.parameters();
    VolcanoPlanner traits = new VolcanoPlanner();
    traits.addRelTraitDef(ConventionTraitDef.INSTANCE);
    traits.addRelTraitDef(RelCollationTraitDef.INSTANCE);
    cluster =
        RelOptCluster.create(
            traits, new RexBuilder(new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT)));
    nullCollation = source.engine().nullOrder();
  }

  /**
   * The optimised plan of SQL that {@link Source#reach} has readied.
   *
   * @throws Unplannable whatever Calcite throws, since the database is the judge of the SQL
   */
  public RelNode plan(String sql) {
    return plan(sql, true);
  }

  /** The same, with each filter left above the union that it was written above. */
  public RelNode planForProof(String sql) {
    return plan(sql, false);
  }

  private RelNode plan(String sql, boolean entersUnions) {
    try {
      Conversion plain = new Conversion(false);
      RelNode plan = plain.ofPort(sql);
      // Calcite refuses some ORDER BY lists, so they are given to it only where they can matter.
      if (plain.droppedOrder && InheritedOrder.hasReader(plan)) {
        plan = new Conversion(true).ofPort(sql);
      }
      return Optimiser.optimise(plan, entersUnions);
    } catch (Unplannable | Problem | CancellationException e) {
      throw e;
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      Optional<Unplannable> ofView =
          Throwables.getCausalChain(e).stream()
              .filter(Unplannable.class::isInstance)
              .map(Unplannable.class::cast)
              .findFirst();
      throw ofView.orElseGet(
          () -> new Unplannable("Calcite cannot plan it (" + firstLine(e) + ")", e));
    }
  }

  /** One reading of a port's SQL, and of the views in it, as relational algebra. */
  private final class Conversion {
    private final boolean keepsOrders;
    private boolean droppedOrder;

    Conversion(boolean keepsOrders) {
      this.keepsOrders = keepsOrders;
    }

    RelNode ofPort(String sql) {
      return convert(sql, source.catalog().defaultSchema(), true);
    }

    /**
     * The database has accepted the SQL, so a column that is not grouped has one value in its
     * group. Calcite's leave for that would misread a ROLLUP, and is taken only where it is needed.
     */
    private RelNode convert(String sql, String schema, boolean isPort) {
      try {
        return convert(sql, schema, isPort, SqlConformanceEnum.LENIENT);
      } catch (CalciteContextException e) {
        if (!source.engine().dialect().has(Dialect.Habit.GROUPS_BY_KEY)
            || !firstLine(e).contains("is not being grouped")
            || !Collections.disjoint(Tokens.names(sql), Set.of("rollup", "cube", "grouping"))) {
          throw e;
        }
        return convert(
            sql,
            schema,
            isPort,
            new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
              @Override
              public boolean isNonStrictGroupBy() {
                return true;
              }
            });
      }
    }

    private RelNode convert(String sql, String schema, boolean isPort, SqlConformance conformance) {
      Vocabulary vocabulary = new Vocabulary(source, parameters, sql);
      SqlNode tree;
      try {
        tree =
            ParsedSql.parse(
                    Spellings.forCalcite(
                        Precedence.explicit(OtherOperators.forCalcite(sql, vocabulary.dialect())),
                        parameters),
                    vocabulary.columns())
                .tree();
      } catch (SqlParseException e) {
        throw new Unplannable("Calcite cannot parse it (" + firstLine(e) + ")", e);
      }
      CalciteCatalogReader catalog = catalog(sql, schema);
      SqlValidator validator =
          SqlValidatorUtil.newValidator(
              SqlStdOperatorTable.instance(),
              catalog,
              cluster.getTypeFactory(),
              SqlValidator.Config.DEFAULT
                  .withConformance(conformance)
                  .withIdentifierExpansion(true)
                  .withDefaultNullCollation(nullCollation));
      QueryRewriter rewriter = new QueryRewriter(vocabulary, keepsOrders);
      SqlNode validated = validator.validate(isPort ? rewriter.port(tree) : rewriter.query(tree));
      droppedOrder |= rewriter.droppedOrder();
      SqlToRelConverter.Config config =
          SqlToRelConverter.config()
              .withExpand(false)
              .withRemoveSortInSubQuery(false)
              .withTrimUnusedFields(false)
              .withRelBuilderFactory(Optimiser.BUILDERS)
              .withRelBuilderConfigTransform(Optimiser::literally);
      return new SqlToRelConverter(null, validator, catalog, cluster, NO_CASTS, config)
          .convertQuery(validated, false, true)
          .project();
    }

    private CalciteCatalogReader catalog(String sql, String schema) {
      CalciteSchema root = CalciteSchema.createRootSchema(false, false);
      Map<String, CalciteSchema> schemas = new HashMap<>();
      for (Table table : source.catalog().mentionedIn(sql)) {
        schemas
            .computeIfAbsent(table.schema(), name -> root.add(name, new AbstractSchema()))
            .add(
                table.name(),
                new CalciteTable(
                    table, t -> source.expansion(t).map(view -> convert(view, t.home(), false))));
      }
      List<List<String>> path =
          Stream.concat(
                  source.catalog().path(schema).stream().map(List::of),
                  Stream.of(List.<String>of()))
              .toList();
      return new CalciteCatalogReader(
          root,
          SqlNameMatchers.withCaseSensitive(false),
          path,
          cluster.getTypeFactory(),
          CalciteConnectionConfig.DEFAULT) {};
    }
  }

  private static String firstLine(Throwable e) {
    Throwable root = Throwables.getRootCause(e);
    String message = (e instanceof SqlParseException ? e : root).getMessage();
    return message == null
        ? root.getClass().getSimpleName()
        : StringUtils.abbreviate(message.lines().findFirst().orElse(""), 200);
  }
}
