package dev.sunstone.eval.split;

import java.util.ArrayList;
import java.util.List;

/**
 * The paper's TransformProjectionAddSimple. A tuple with a tracked argument splits in two: one copy
 * tracks the new cell, with {@code coef * psi}, and the other does not, with {@code coef * (1 -
 * psi)}.
 */
final class AddAttributeTransform implements Flow.Transform {
  private final RowFunction function;
  private final Psi psi;
  private final boolean isTest;

  AddAttributeTransform(RowFunction function, boolean readsFlags, boolean isTest, Budget budget) {
    this.function = function;
    this.psi = new Psi(function, budget);
    this.isTest = isTest;
    if (readsFlags) {
      Slot.Need need =
          function.result().origin().isPresent() ? Slot.Need.FLAGGED_ROWS : Slot.Need.ALL_ROWS;
      function.result().ask(need);
      function.arguments().forEach(argument -> argument.ask(need));
    }
  }

  @Override
  public List<Tuple> apply(List<Tuple> tuples) {
    function.observe(tuples);
    List<Tuple> result = new ArrayList<>(tuples.size());
    List<Tuple> tracked = new ArrayList<>();
    for (Tuple tuple : tuples) {
      (tuple.tracksAny(function.arguments()) ? tracked : result).add(tuple);
    }
    psi.prepare(tracked);
    for (Tuple tuple : tracked) {
      Psi.Split split = psi.of(tuple);
      if (split.psi() > 0) {
        Tuple wrong = copy(tuple, split.psi(), split.outcomes(), true);
        wrong.track(function.result(), split.outcomes().results());
        wrong.blame(function.result(), tuple.causesOf(function.arguments()));
        result.add(wrong);
      }
      if (split.psi() < 1) {
        result.add(copy(tuple, 1 - split.psi(), split.outcomes(), false));
      }
    }
    return result;
  }

  /** Each copy of a test knows more about its arguments, which tells how far off they are. */
  private Tuple copy(Tuple tuple, double share, Outcomes outcomes, boolean differs) {
    Tuple copy = tuple.copy(share);
    if (isTest) {
      for (int argument : outcomes.tracked()) {
        copy.track(
            function.arguments().get(argument),
            outcomes.argumentWhere(argument, tuple.isTrue(function.result()) != differs));
      }
    }
    return copy;
  }
}
