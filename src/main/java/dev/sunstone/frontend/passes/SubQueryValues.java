package dev.sunstone.frontend.passes;

import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/** Replaces the sub-queries of expressions by columns, which it joins onto the outer rows. */
final class SubQueryValues extends RexShuttle {
  private final RelBuilder builder;
  private final RexBuilder rex;
  private final Set<CorrelationId> outer;
  private final Map<RexSubQuery, RexNode> known = new HashMap<>();
  private RelNode rows;

  SubQueryValues(RelBuilder builder, RelNode rows, Set<CorrelationId> outer) {

    this.builder = builder;
    this.rex = builder.getRexBuilder();
    this.outer = new HashSet<>(outer);
    this.rows = rows;
  }

  /** The outer rows with the new columns after their own. */
  RelNode rows() {
    return rows;
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery original) {
    RexNode value = known.get(original);
    if (value == null) {
      RexSubQuery subQuery = (RexSubQuery) super.visitSubQuery(original);
      value =
          switch (subQuery.getKind()) {
            case SCALAR_QUERY ->
                append(hasOneRow(subQuery.rel) ? subQuery.rel : singleValue(subQuery.rel)).get(0);
            case EXISTS -> exists(subQuery.rel);
            case IN, SOME -> quantified(subQuery);
            default ->
                throw new Unplannable(
                    "the plan has no operator for a sub-query under " + subQuery.getOperator());
          };
      if (!value.getType().equals(original.getType())) {
        // Calcite's rules insist that a rewrite keeps the row type, nullness included.
        value = rex.makeAbstractCast(original.getType(), value, false);
      }
      known.put(original, value);
    }
    return value;
  }

  private static boolean hasOneRow(RelNode query) {
    return query instanceof Project project
        ? hasOneRow(project.getInput())
        : query instanceof Aggregate aggregate
            && aggregate.getGroupCount() == 0
            && aggregate.getGroupSets().size() == 1;
  }

  private RelNode singleValue(RelNode query) {
    builder.push(query);
    return builder
        .aggregate(
            builder.groupKey(),
            builder.aggregateCall(SourceAggregate.SINGLE_VALUE, builder.field(0)))
        .build();
  }

  private RexNode exists(RelNode query) {
    builder.push(query).aggregate(builder.groupKey(), builder.countStar("matches"));
    return isPositive(append(builder.build()).get(0));
  }

  /** TRUE if a comparison is, else UNKNOWN if one is, else FALSE. */
  private RexNode quantified(RexSubQuery test) {
    List<RexNode> operands = asOuterColumns(test.getOperands());
    SqlOperator compare = SemiJoins.comparison(test);
    List<RexNode> comparisons =
        Sql.map(
            Ord.zip(operands),
            own -> rex.makeCall(compare, own.e, rex.makeInputRef(test.rel, own.i)));
    RexNode match = RexUtil.composeConjunction(rex, comparisons);
    RexNode isTrue = exists(builder.push(test.rel).filter(match).build());
    RexNode isUnknown;
    if (operands.size() == 1) {
      // Counting the NULLs spares comparing every pair.
      builder.push(test.rel);
      RelBuilder.AggCall known = builder.count(false, "known", builder.field(0));
      builder.aggregate(builder.groupKey(), builder.countStar("candidates"), known);
      List<RexNode> counts = append(builder.build());
      RexNode operandIsNull = rex.makeCall(SqlStdOperatorTable.IS_NULL, test.getOperands().get(0));
      isUnknown =
          rex.makeCall(
              SqlStdOperatorTable.OR,
              rex.makeCall(SqlStdOperatorTable.GREATER_THAN, counts),
              rex.makeCall(SqlStdOperatorTable.AND, operandIsNull, isPositive(counts.get(0))));
    } else {
      builder.push(test.rel).filter(rex.makeCall(SqlStdOperatorTable.IS_NULL, match));
      isUnknown = exists(builder.build());
    }
    RelDataType type = SourceOperator.nullable(rex.getTypeFactory(), SqlTypeName.BOOLEAN);
    RexNode unknown = rex.makeNullLiteral(type);
    List<RexNode> cases =
        List.of(isTrue, rex.makeLiteral(true), isUnknown, unknown, rex.makeLiteral(false));
    return rex.makeCall(type, SqlStdOperatorTable.CASE, cases);
  }

  /**
   * Appends the expressions to the outer rows, and gives them as a sub-query would refer to them.
   */
  private List<RexNode> asOuterColumns(List<RexNode> expressions) {
    int width = rows.getRowType().getFieldCount();
    rows = builder.push(rows).projectPlus(expressions).build();
    CorrelationId id = rows.getCluster().createCorrel();
    outer.add(id);
    RexNode row = rex.makeCorrel(rows.getRowType(), id);
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> rex.makeFieldAccess(row, width + i))
        .toList();
  }

  /** Joins a query that has one row for each outer row, and gives its columns. */
  private List<RexNode> append(RelNode query) {
    int width = rows.getRowType().getFieldCount();
    rows = new DependentJoin(builder, rows, outer).join(query, JoinRelType.INNER);
    return List.copyOf(Util.skip(rex.identityProjects(rows.getRowType()), width));
  }

  private RexNode isPositive(RexNode count) {
    return rex.makeCall(
        SqlStdOperatorTable.GREATER_THAN, count, rex.makeExactLiteral(BigDecimal.ZERO));
  }
}
