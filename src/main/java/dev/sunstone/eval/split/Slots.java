package dev.sunstone.eval.split;

import com.google.common.base.Suppliers;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.worlds.Lowering;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AttributeTypes;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.ValueType;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands out the slots of one run, and finds their types once something asks for them. */
final class Slots {
  private final List<Slot> all = new ArrayList<>();
  private final Engine engine;
  private final AttributeTypes types;
  private int leaves;

  Slots(Engine engine) {
    this.engine = engine;
    this.types = new AttributeTypes(engine);
  }

  /**
   * Where the engine must be asked, one statement for the node is fewer than one for each function.
   */
  Supplier<List<ColumnType>> typesOf(TrackedRel node) {
    return Suppliers.memoize(
        () ->
            AttributeTypes.areKnown(node)
                ? Sql.map(types.of(node), ValueType::type)
                : Column.types(engine.describe(Lowering.observed(engine, node))));
  }

  ColumnType typeOf(AddAttribute add, List<Slot> input) {
    return types
        .described(add.function(), i -> input.get(i).type())
        .orElseThrow(() -> new Unsplittable("the engine gives no type for " + add.added().name()));
  }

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
