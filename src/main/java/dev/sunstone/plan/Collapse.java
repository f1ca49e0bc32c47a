package dev.sunstone.plan;

import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Folds a join's matches back onto their outer rows: IN, EXISTS and ANY, or their negations. */
public final class Collapse extends TrackedRel {
  private final CrossProduct pairs;
  private final RexNode condition;
  private final boolean negated;

  Collapse(CrossProduct pairs, RexNode condition, boolean negated) {
    super(List.of(Selection.filter(pairs, condition)), pairs.input().attributes());
    this.pairs = pairs;
    this.condition = condition;
    this.negated = negated;
  }

  public CrossProduct pairs() {
    return pairs;
  }

  public TrackedRel outer() {
    return pairs.input();
  }

  public TrackedRel inner() {
    return pairs.right();
  }

  /** What makes a pair a match, over the outer attributes followed by the inner ones. */
  public RexNode condition() {
    return condition;
  }

  /** Whether the rows with no match are the ones kept. */
  public boolean negated() {
    return negated;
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
}
