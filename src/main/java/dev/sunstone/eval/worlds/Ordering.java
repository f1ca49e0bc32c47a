package dev.sunstone.eval.worlds;

import org.apache.calcite.rel.RelFieldCollation;

/** Prints sort keys with their direction and the place of their NULLs spelled out. */
final class Ordering {
  private Ordering() {}

  static String key(String value, RelFieldCollation order) {
    return key(value, order.getDirection(), order.nullDirection);
  }

  static String key(
      String value, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    return value
        + (direction.isDescending() ? " DESC" : "")
        + switch (nulls) {
          case FIRST -> " NULLS FIRST";
          case LAST -> " NULLS LAST";
          case UNSPECIFIED -> "";
        };
  }
}
