package dev.sunstone.parse;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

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

  private Optimiser() {}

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

  /**
   * A filter that moves into a union's branches no longer sees the union's type, which only running
   * the plan can show to be harmless.
   */
  static RelNode optimise(RelNode plan, boolean entersUnions) {
    List<RelOptRule> push = entersUnions ? PUSH_FILTERS_INTO_UNIONS : PUSH_FILTERS;
    RelBuilder builder = BUILDERS.create(plan.getCluster(), null);
    RelNode flat = new SubQueries(builder).remove(new InheritedOrder(builder).apply(plan));
    RelNode pushed = apply(JoinOrder.connect(apply(flat, push), builder), push);
    return apply(new SharingTrimmer(builder, pushed).trim(pushed), TIDY);
  }

  static List<RelOptRule> rules(RelRule<?>... rules) {
    return Stream.of(rules)
        .map(rule -> rule.config.withRelBuilderFactory(BUILDERS).toRule())
        .toList();
  }

  static RelNode apply(RelNode plan, List<RelOptRule> rules) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder().addRuleCollection(rules).build(),
            null,
            true,
            null,
            RelOptCostImpl.FACTORY);
    planner.setRoot(plan);
    return planner.findBestExp();
  }
}
