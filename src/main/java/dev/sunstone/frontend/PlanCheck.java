package dev.sunstone.frontend;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.passes.AsofJoins;
import dev.sunstone.frontend.passes.Generate;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.sql.Dsl;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;

/** Holds an optimised plan to what the tracked operators can express. */
final class PlanCheck {
  private PlanCheck() {}

  static void require(RelNode node, Dialect dialect) {
    if (!(node instanceof Read
        || node instanceof Generate
        || node instanceof Values
        || node instanceof Project
        || node instanceof Filter
        || node instanceof Aggregate
        || node instanceof SetOp
        || node instanceof Sort
        || (node instanceof LogicalJoin join && join.getJoinType() != JoinRelType.LEFT_MARK))) {
      throw new Unplannable(
          "the plan has no operator for " + node.getRelTypeName().replace("Logical", ""));
    }
    ExpressionSql sql = new ExpressionSql(dialect, Dsl::col);
    RexShuttle withoutWindows =
        new RexShuttle() {
          @Override
          public RexNode visitOver(RexOver over) {
            over.getOperands().forEach(sql::of);
            over.getWindow().partitionKeys.forEach(sql::of);
            over.getWindow().orderKeys.forEach(key -> sql.of(key.left));
            return new RexInputRef(0, over.getType());
          }
        };
    for (RexNode expression : expressions(node)) {
      sql.of(expression.accept(withoutWindows));
      if (Stream.of(Generate.MARK, AsofJoins.MARK)
          .anyMatch(mark -> RexUtil.findOperatorCall(mark, expression) != null)) {
        throw new Unplannable("Calcite moves an ASOF condition, or a function that gives rows");
      }
    }
    node.getInputs().forEach(input -> require(input, dialect));
  }

  private static List<? extends RexNode> expressions(RelNode node) {
    if (node instanceof Project project) {
      return project.getProjects();
    } else if (node instanceof Filter filter) {
      return List.of(filter.getCondition());
    } else if (node instanceof Values values) {
      return values.getTuples().stream().flatMap(List::stream).toList();
    } else if (node instanceof Sort sort
        && Stream.of(sort.offset, sort.fetch)
            .anyMatch(count -> count != null && !(count instanceof RexLiteral))) {
      throw new Unplannable("the plan has no operator for a LIMIT that is no number");
    }
    return node instanceof Join join ? List.of(join.getCondition()) : List.of();
  }
}
