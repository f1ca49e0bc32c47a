package dev.sunstone.eval.split;

import com.google.common.base.Suppliers;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An attribute's place in the tuples. A value is fetched only if something asks for it before the
 * run, and a function of one input's columns is computed by the query that reads that input.
 */
final class Slot {
  private final int index;
  private final Supplier<ColumnType> type;
  private final @Nullable Origin origin;
  private final List<Slot> computedFrom;
  private Need need = Need.NONE;

  /** The rows for which the value is fetched. */
  enum Need {
    NONE,
    FLAGGED_ROWS,
    /** The flagged rows, and of the others only the mean of the negative values and of the rest. */
    MAGNITUDES,
    ALL_ROWS
  }

  /** The input whose query can compute the value, and the expression that does. */
  record Origin(Leaf leaf, Expr value) {}

  Slot(int index, Supplier<ColumnType> type, @Nullable Origin origin, List<Slot> computedFrom) {
    this.index = index;
    this.type = Suppliers.memoize(type::get);
    this.origin = origin;
    this.computedFrom = computedFrom;
  }

  int index() {
    return index;
  }

  ColumnType type() {
    return type.get();
  }

  Optional<Origin> origin() {
    return Optional.ofNullable(origin);
  }

  Need need() {
    return need;
  }

  void ask(Need wanted) {
    if (wanted.compareTo(need) > 0) {
      need = wanted;
      if (origin == null) {
        computedFrom.forEach(slot -> slot.ask(Need.ALL_ROWS));
      }
    }
  }
}
