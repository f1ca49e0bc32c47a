package dev.sunstone.plan;

import dev.sunstone.frontend.scalar.ExpressionSql;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;

/** Folds a join's matches back onto their outer rows: IN, EXISTS and ANY, or their negations. */
public final class Collapse extends TrackedRel {

  private final RexNode condition;
  private final boolean negated;

  Collapse(CrossProduct pairs, RexNode condition, boolean negated) {
    this(Selection.filter(pairs, condition), pairs.input().attributes(), condition, negated);
  }

  private Collapse(
      TrackedRel matches, List<Attribute> attributes, RexNode condition, boolean negated) {
    super(List.of(matches), attributes);
    this.condition = condition;
    this.negated = negated;
  }

  public CrossProduct pairs() {
    return (CrossProduct) (input() instanceof FilterBoolean filter ? filter.base() : input());
  }

  public TrackedRel outer() {
    return pairs().input();
  }

  public TrackedRel inner() {
    return pairs().right();
  }

  /** What makes a pair a match, over the outer attributes followed by the inner ones. */
  public RexNode condition() {
    return condition;
  }

  /** Whether the rows with no match are the ones kept. */
  public boolean negated() {
    return negated;
  }

  /** The condition, for people. */
  public String shownCondition() {
    return pairs().show(condition);
  }

  /** The outer attributes that the condition reads. */
  public List<Integer> outerArguments() {
    return ExpressionSql.columnsOf(condition).stream().filter(column -> column < width()).toList();
  }

  @Override
  public String detail() {
    return negated
        ? "keeps the outer rows with no match"
        : "keeps the outer rows with a match, once each";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Collapse(others.get(0), attributes(), condition, negated);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("negated", negated);
  }
}
