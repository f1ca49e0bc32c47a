package dev.sunstone.eval.split;

import dev.sunstone.sql.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands out the slots of one run. */
final class Slots {
  private final List<Slot> all = new ArrayList<>();
  private int leaves;

  Slot add(Supplier<ColumnType> type, Slot.@Nullable Origin origin, List<Slot> computedFrom) {
    Slot slot = new Slot(all.size(), type, origin, computedFrom);
    all.add(slot);
    return slot;
  }

  int newLeaf() {
    return leaves++;
  }

  int count() {
    return all.size();
  }

  List<Slot> of(Leaf leaf) {
    return all.stream()
        .filter(slot -> slot.origin().filter(origin -> origin.leaf() == leaf).isPresent())
        .toList();
  }
}
