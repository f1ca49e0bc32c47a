package dev.sunstone.eval.compare;

import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * A port's rows in fewer columns, which still tell which rows are similar and which share a key.
 * The exact numbers, dates and booleans of the key become one hash, and those outside it another.
 *
 * @param items the SQL of each column of the {@code shape}
 */
record Digest(Shape shape, Exprs items) {
  /** The {@code sized} columns are there as they are too, so that their errors can be summed. */
  static Digest of(Shape wide, List<Integer> sized) {
    List<Integer> all = Util.range(wide.columns().size());
    List<Column> columns = new ArrayList<>();
    List<Expr> items = new ArrayList<>();
    for (boolean ofKey : List.of(true, false)) {
      List<Expr> cells =
          all.stream()
              .filter(i -> isHashed(wide, i) && wide.key().contains(i) == ofKey)
              .map(i -> Op.CANONICAL.typed(wide.type(i), col(i)))
              .toList();
      columns.add(new Column("digest", ColumnType.BIGINT));
      items.add(cells.isEmpty() ? lit(0).asBigint() : hash(list(cells)));
    }
    List<Integer> key = new ArrayList<>(List.of(0));
    Map<Integer, Tolerance> tolerances = new HashMap<>();
    Stream<Integer> unhashed = all.stream().filter(i -> !isHashed(wide, i));
    for (int column : Stream.concat(unhashed, sized.stream()).distinct().toList()) {
      if (wide.key().contains(column)) {
        key.add(columns.size());
      }
      if (wide.tolerances().containsKey(column)) {
        tolerances.put(columns.size(), wide.tolerance(column));
      }
      columns.add(wide.columns().get(column));
      items.add(col(column));
    }
    return new Digest(new Shape(columns, key, tolerances), list(items));
  }

  /** A hash knows nothing of a text's collation. */
  private static boolean isHashed(Shape shape, int column) {
    ColumnType type = shape.type(column);
    return !shape.isApproximate(column)
        && !type.isText()
        && type.family() != ColumnType.Family.OTHER;
  }

  /** Where it has one of the port's columns as that is. */
  int positionOf(int column) {
    return items.indexOf(col(column));
  }

  /** As {@link Unshared#inWorlds}, in this form. */
  Relation unshared(Masks masks, Relation masked) {
    return Unshared.of(masks, select(items.byPosition(), MASK).from(masked), items.size())
        .inWorlds();
  }
}
