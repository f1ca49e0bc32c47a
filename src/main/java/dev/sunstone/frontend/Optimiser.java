package dev.sunstone.frontend;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.dialect.Sorting;
import dev.sunstone.frontend.passes.AsofJoins;
import dev.sunstone.frontend.passes.Generate;
import dev.sunstone.frontend.passes.JoinOrder;
import dev.sunstone.frontend.passes.SubQueries;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The passes that bring a plan to scans, filters, projections and joins, with no sub-query left.
 */
final class Optimiser {
  /**
   * Calcite's simplifier reasons with its own arithmetic, and the database's is the one that
   * counts.
   */
  static final RelBuilderFactory BUILDERS =
      RelBuilder.proto(Contexts.of(literally(RelBuilder.Config.DEFAULT)));

  private static final List<RelOptRule> PUSH_FILTERS =
      rules(
          CoreRules.FILTER_MERGE,
          CoreRules.FILTER_PROJECT_TRANSPOSE,
          CoreRules.FILTER_INTO_JOIN,
          CoreRules.JOIN_CONDITION_PUSH,
          CoreRules.PROJECT_MERGE);
  private static final List<RelOptRule> PUSH_FILTERS_INTO_UNIONS =
      Sql.concat(PUSH_FILTERS, rules(CoreRules.FILTER_SET_OP_TRANSPOSE));
  private static final List<RelOptRule> TIDY =
      rules(CoreRules.PROJECT_MERGE, CoreRules.FILTER_MERGE, CoreRules.UNION_MERGE);

  private final RelBuilder builder;
  private final Engine engine;
  private final Definition.Title title;

  /** Prepares the passes over one definition. */
  Optimiser(RelOptCluster cluster, Engine engine, Definition.Title title) {
    this.builder = BUILDERS.create(cluster, null);
    this.engine = engine;
    this.title = title;
  }

  static RelBuilder.Config literally(RelBuilder.Config config) {
    return config
        .withSimplify(false)
        .withSimplifyLimit(false)
        .withSimplifyValues(false)
        .withAggregateUnique(true)
        .withPushJoinCondition(false)
        // Merging two projections would renumber the columns that a correlation refers to.
        .withBloat(-1)
        .withPruneInputOfAggregate(false);
  }

  /** Runs a step under the name that a trace shows. */
  RelNode pass(String name, Supplier<RelNode> step) {
    engine.activity().check();
    return engine.activity().traced("pass " + name + " on " + title, step, RelOptUtil::toString);
  }

  Dialect dialect() {
    return engine.dialect();
  }

  /** Gives a node of its own to what has been carried through Calcite's conversion under a mark. */
  RelNode lowerMarks(RelNode plan) {
    return pass(
        "unmark", () -> bottomUp(plan, node -> AsofJoins.rewrite(Generate.extract(node), builder)));
  }

  /** Rewrites each node after its inputs and its sub-queries. */
  static RelNode bottomUp(RelNode node, UnaryOperator<RelNode> rewrite) {
    RelNode rewritten = withInputs(node, input -> bottomUp(input, rewrite));
    return rewrite.apply(withSubQueries(rewritten, query -> bottomUp(query, rewrite)));
  }

  static RelNode withInputs(RelNode node, UnaryOperator<RelNode> rewrite) {
    List<RelNode> inputs = Sql.map(node.getInputs(), rewrite);
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  static RelNode withSubQueries(RelNode node, UnaryOperator<RelNode> rewrite) {
    return node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery query) {
            return ((RexSubQuery) super.visitSubQuery(query)).clone(rewrite.apply(query.rel));
          }
        });
  }

  RelNode handOrdersUp(RelNode plan) {
    return pass("inherit-order", () -> new InheritedOrder(builder).apply(plan));
  }

  InheritedOrder.Ordered withOrder(RelNode plan) {
    return new InheritedOrder(builder).rewrite(plan, true);
  }

  /** Takes a plan with no sort left but under a limit. */
  Definition define(
      RelNode plan,
      RelDataType rowType,
      Sorting sorting,
      boolean sortsInside,
      Supplier<Definition.InOrder> inOrder) {
    RelNode flat = pass("decorrelate", () -> bottomUp(plan, new SubQueries(builder)::remove));
    Definition definition =
        new Definition(
            title,
            rowType,
            new Definition.Plan(flat, optimise(flat, true), this, inOrder, sortsInside),
            sorting);
    PlanCheck.require(definition.narrowed(definition.allColumns()), engine.dialect());
    return definition;
  }

  /**
   * A filter that moves into a union's branches no longer sees the union's type, which only running
   * the plan can show to be harmless.
   */
  RelNode optimise(RelNode flat, boolean entersUnions) {
    List<RelOptRule> push = entersUnions ? PUSH_FILTERS_INTO_UNIONS : PUSH_FILTERS;
    RelNode pushed = pass("push-filters", () -> apply(flat, push));
    return pass("order-joins", () -> apply(JoinOrder.connect(pushed, builder), push));
  }

  /** A plan must have a column, so with none wanted it gets a constant. */
  RelNode trim(RelNode plan, ImmutableBitSet columns) {
    builder.push(plan);
    RelNode shown =
        builder
            .project(columns.isEmpty() ? List.of(builder.literal(0)) : builder.fields(columns))
            .build();
    return pass("trim", () -> apply(new SharingTrimmer(builder, shown).trim(shown), TIDY));
  }

  static List<RelOptRule> rules(RelRule<?>... rules) {
    return Stream.of(rules)
        .map(rule -> rule.config.withRelBuilderFactory(BUILDERS).toRule())
        .toList();
  }

  static RelNode apply(RelNode plan, List<RelOptRule> rules) {
    HepProgram program = HepProgram.builder().addRuleCollection(rules).build();
    HepPlanner planner = new HepPlanner(program, null, true, null, RelOptCostImpl.FACTORY);
    planner.setRoot(plan);
    return planner.findBestExp();
  }
}
