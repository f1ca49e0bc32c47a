package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/** The paper's projection that adds one attribute, a function of others. */
public final class AddAttribute extends TrackedRel {
  private final RexNode function;
  private final boolean isTest;
  private final String detail;

  private AddAttribute(
      TrackedRel input, RexNode function, String name, boolean isTest, String detail) {
    super(input, Stream.of(input.computed(name, function)));
    this.function = function;
    this.isTest = isTest;
    this.detail = detail;
  }

  static AddAttribute value(TrackedRel input, RexNode function, Optional<String> alias) {
    String shown = input.show(function);
    return new AddAttribute(
        input,
        function,
        alias.orElse(shown.matches("\\S+") ? shown : "(" + shown + ")"),
        false,
        alias.map(name -> name + " := ").orElse("") + shown);
  }

  /** A leaf of a filter's condition. It is {@code leaf IS TRUE}, and so never NULL. */
  static AddAttribute test(TrackedRel input, RexNode leaf) {
    String shown = input.show(leaf);
    RexNode function =
        input.getCluster().getRexBuilder().makeCall(SqlStdOperatorTable.IS_TRUE, leaf);
    return new AddAttribute(input, function, "(" + shown + ")", true, shown);
  }

  public RexNode function() {
    return function;
  }

  /** The input's attributes that the function reads. */
  public List<Integer> arguments() {
    return ExpressionSql.columnsOf(function);
  }

  public Attribute added() {
    return Util.last(attributes());
  }

  public boolean isTest() {
    return isTest;
  }

  /** The two attributes, if this tests nothing but their equality. */
  public Optional<Equality> equality() {
    return isTest ? Equality.of(((RexCall) function).getOperands().get(0)) : Optional.empty();
  }

  @Override
  public String detail() {
    return detail;
  }

  @Override
  public List<? extends RexNode> expressions() {
    return List.of(function);
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new AddAttribute(others.get(0), function, added().name(), isTest, detail);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of(
        "function",
        ExpressionSql.show(function, Sql.map(Util.range(width()), i -> "$" + i)),
        "name",
        added().name());
  }
}
