package dev.sunstone.eval.split;

import java.util.List;

/** The paper's TransformProjectionDropAttribute. Its change of key is in {@link PortTransform}. */
record DropAttributeTransform(List<Slot> dropped) implements Flow.Transform {
  @Override
  public List<Tuple> apply(List<Tuple> tuples) {
    for (Slot slot : dropped) {
      tuples.forEach(tuple -> tuple.track(slot, null));
    }
    return tuples;
  }
}
