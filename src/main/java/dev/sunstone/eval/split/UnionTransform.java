package dev.sunstone.eval.split;

import dev.sunstone.sql.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Moves one branch's cells to the slots that all the branches of a UNION ALL share. */
record UnionTransform(List<Slot> from, List<Slot> to) implements Flow.Transform {
  static Flow of(Slots slots, List<Flow> branches, Supplier<List<ColumnType>> types) {
    List<Slot> shared = new ArrayList<>();
    for (int i = 0; i < branches.get(0).slots().size(); i++) {
      int position = i;
      shared.add(
          slots.add(
              () -> types.get().get(position),
              null,
              branches.stream().map(branch -> branch.slots().get(position)).toList()));
    }
    return new Flow(
        shared,
        sink ->
            branches.forEach(
                branch ->
                    branch.then(new UnionTransform(branch.slots(), shared), shared).run(sink)));
  }

  @Override
  public List<Tuple> apply(List<Tuple> tuples) {
    for (int i = 0; i < from.size(); i++) {
      Slot source = from.get(i);
      Slot target = to.get(i);
      if (target.need() != Slot.Need.NONE && !isReadableAs(source.type(), target.type())) {
        throw new Unsplittable(
            "`split` does not cover a union of "
                + source.type().sql()
                + " with "
                + target.type().sql());
      }
      for (Tuple tuple : tuples) {
        tuple.values[target.index()] = tuple.value(source);
        tuple.track(target, tuple.truth(source));
        tuple.blame(target, tuple.causesOf(List.of(source)));
      }
    }
    return new DropAttributeTransform(from).apply(tuples);
  }

  private static boolean isReadableAs(ColumnType own, ColumnType shared) {
    return own.equals(shared)
        || own.equals(ColumnType.NULL)
        || (own.isNumeric() && shared.isNumeric());
  }
}
