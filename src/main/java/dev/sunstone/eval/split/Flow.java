package dev.sunstone.eval.split;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A node's tuples, which it pushes in batches, and the slots of its attributes. */
record Flow(List<Slot> slots, Consumer<Consumer<List<Tuple>>> producer) {
  /** Small enough to die young, and large enough to share a call to the database. */
  static final int BATCH = 16_384;

  /** One of the paper's transforms. It may change the tuples that it is given. */
  interface Transform {
    List<Tuple> apply(List<Tuple> tuples);
  }

  void run(Consumer<List<Tuple>> sink) {
    producer.accept(sink);
  }

  Flow then(Transform transform, List<Slot> output) {
    return new Flow(output, sink -> run(batch -> sink.accept(transform.apply(batch))));
  }

  Flow thenAdd(Transform transform, Slot added) {
    return then(transform, Stream.concat(slots.stream(), Stream.of(added)).toList());
  }

  List<Slot> at(List<Integer> positions) {
    return positions.stream().map(slots::get).toList();
  }
}
