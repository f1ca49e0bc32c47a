package dev.sunstone.eval.split;

import dev.sunstone.plan.Equality;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An equality between two attributes that the interpreter can test without the database. */
record JoinKey(Slot left, Slot right, boolean nullsMatch, UnaryOperator<Object> normalise) {
  private static final Object NULL = new Object();

  static Optional<JoinKey> of(Equality equality, List<Slot> slots) {
    Slot left = slots.get(equality.first());
    Slot right = slots.get(equality.second());
    return Cells.commonKey(left.type(), right.type())
        .map(normalise -> new JoinKey(left, right, equality.nullsMatch(), normalise));
  }

  /** What to hash for a value, or null if it matches nothing. */
  @Nullable Object of(@Nullable Object value) {
    if (value == null) {
      return nullsMatch ? NULL : null;
    }
    return normalise.apply(value);
  }

  boolean matches(@Nullable Object one, @Nullable Object other) {
    Object key = of(one);
    return key != null && key.equals(of(other));
  }
}
