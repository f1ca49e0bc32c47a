package dev.sunstone.eval.split;

import java.util.List;

/** The paper's TransformFilterBoolean, after its Table IV. */
record FilterBooleanTransform(Slot condition) implements Flow.Transform {
  FilterBooleanTransform {
    condition.ask(Slot.Need.ALL_ROWS);
  }

  @Override
  public List<Tuple> apply(List<Tuple> tuples) {
    List<Slot> read = List.of(condition);
    tuples.forEach(tuple -> tuple.blame(tuple.causesOf(read)));
    tuples.removeIf(tuple -> !filter(tuple, tuple.isTrue(condition), tuple.tracks(condition)));
    return tuples;
  }

  /** Changes the tuple's type as the filter does, and tells whether it stays. */
  static boolean filter(Tuple tuple, boolean value, boolean tracked) {
    if (!tracked) {
      return value;
    }
    // Wrongly TRUE, it passes in the observed data alone. Wrongly FALSE, in the reference alone.
    Tuple.Type passesAs = value ? Tuple.Type.EXTRA : Tuple.Type.MISSED;
    if (tuple.type == Tuple.Type.FOUND) {
      tuple.type = passesAs;
    }
    return tuple.type == passesAs;
  }
}
