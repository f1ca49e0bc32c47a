package dev.sunstone.eval.split;

import java.util.List;

/**
 * The paper's TransformProjectionAddBoolean, after its Tables II and III. A tracked operand's true
 * value is its negation, so the result is tracked if it differs on those, and nothing splits.
 */
record AddBooleanTransform(boolean isAnd, List<Slot> operands, Slot result)
    implements Flow.Transform {
  AddBooleanTransform {
    operands.forEach(operand -> operand.ask(Slot.Need.ALL_ROWS));
  }

  @Override
  public List<Tuple> apply(List<Tuple> tuples) {
    for (Tuple tuple : tuples) {
      boolean observed = isAnd;
      boolean truly = isAnd;
      for (Slot operand : operands) {
        boolean value = tuple.isTrue(operand);
        observed = combine(observed, value);
        truly = combine(truly, value != tuple.tracks(operand));
      }
      tuple.values[result.index()] = observed;
      tuple.track(result, observed == truly ? null : Distribution.UNREAD);
      tuple.blame(result, tuple.causesOf(operands));
    }
    return tuples;
  }

  private boolean combine(boolean a, boolean b) {
    return isAnd ? a && b : a || b;
  }
}
