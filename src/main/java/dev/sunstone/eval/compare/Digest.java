package dev.sunstone.eval.compare;

import static java.util.Objects.requireNonNull;

import dev.sunstone.connector.Dialect;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * A port's rows in fewer columns, which still tell which rows are similar and which share a key.
 * The exact numbers, dates and booleans of the key become one hash, and those outside it another.
 *
 * @param items the SQL of each column of the {@code shape}
 */
record Digest(Shape shape, List<String> items) {
  /** The {@code sized} columns are there as they are too, so that their errors can be summed. */
  static Digest of(Dialect dialect, Shape wide, List<Integer> sized) {
    // A hash knows nothing of a text's collation.
    Map<Boolean, List<Integer>> hashed =
        Util.range(wide.columns().size()).stream()
            .collect(
                Collectors.partitioningBy(
                    i -> {
                      ColumnType type = wide.columns().get(i).type();
                      return !wide.isApproximate(i)
                          && !type.isText()
                          && type.family() != ColumnType.Family.OTHER;
                    }));
    List<Column> columns = new ArrayList<>();
    List<String> items = new ArrayList<>();
    for (boolean ofKey : List.of(true, false)) {
      List<String> cells =
          requireNonNull(hashed.get(true)).stream()
              .filter(i -> wide.key().contains(i) == ofKey)
              .map(i -> dialect.canonical(Sql.column(i), wide.columns().get(i).type()))
              .toList();
      columns.add(new Column("digest", ColumnType.BIGINT));
      items.add(cells.isEmpty() ? ColumnType.BIGINT.cast("0") : dialect.hash(cells));
    }
    List<Integer> key = new ArrayList<>(List.of(0));
    Map<Integer, Tolerance> tolerances = new HashMap<>();
    for (int column :
        Stream.concat(requireNonNull(hashed.get(false)).stream(), sized.stream())
            .distinct()
            .toList()) {
      if (wide.key().contains(column)) {
        key.add(columns.size());
      }
      if (wide.tolerances().containsKey(column)) {
        tolerances.put(columns.size(), wide.tolerance(column));
      }
      columns.add(wide.columns().get(column));
      items.add(Sql.column(column));
    }
    return new Digest(new Shape(columns, key, tolerances), items);
  }

  /** Where it has one of the port's columns as that is. */
  int positionOf(int column) {
    return items.indexOf(Sql.column(column));
  }

  /** As {@link Unshared#inWorlds}, in this form. */
  String unshared(Dialect dialect, Masks masks, String masked) {
    return Unshared.of(
            dialect,
            masks,
            Sql.derived("SELECT %s, m FROM %s".formatted(Sql.list(Sql.asColumns(items)), masked)),
            items.size())
        .inWorlds();
  }
}
