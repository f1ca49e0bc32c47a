package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.Scalar;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.frontend.scalar.SourceOperator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlOperator;

/** What a plan calls, as the parser read it. An opaque node is known only by its words. */
public final class Calls {
  private Calls() {}

  /** The names of the functions and operators, in lower case. */
  public static Set<String> functions(TrackedRel plan) {
    List<SqlOperator> operators = new ArrayList<>();
    plan.nodes(Aggregation.class)
        .forEach(node -> node.calls().forEach(call -> operators.add(call.getAggregation())));
    new RexVisitorImpl<Boolean>(true) {
      @Override
      public Boolean visitCall(RexCall call) {
        super.visitCall(call);
        return operators.add(call.getOperator());
      }
    }.visitEach(plan.nodes().flatMap(node -> node.expressions().stream()).toList());
    Set<String> names = new LinkedHashSet<>();
    for (SqlOperator operator : operators) {
      names.add(SourceAggregate.functionName(operator));
      SourceOperator.scalar(operator).stream().flatMap(Scalar::functions).forEach(names::add);
    }
    names.remove("");
    plan.nodes(Opaque.class).forEach(node -> names.addAll(node.sql().mentions().functions()));
    return names;
  }

  public static boolean hasCollate(TrackedRel plan) {
    return functions(plan).contains(Scalar.COLLATE)
        || plan.nodes(Opaque.class).stream()
            .anyMatch(node -> node.sql().mentions().has(Scalar.COLLATE));
  }
}
