package dev.sunstone.worlds;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;

/**
 * A named sub-query. Its columns are the attributes by position, {@code d0, d1, ...} for those that
 * may be drawn, {@code id} if it is identified, and always the mask {@code m}.
 */
record Relation(String name, int width, Set<Integer> drawn, boolean masked, boolean identified) {
  /** A relation with no drawn marks and no identity. */
  Relation(String name, int width, boolean masked) {
    this(name, width, Set.of(), masked, false);
  }

  /** Every column but the mask. */
  List<String> payload() {
    List<String> columns =
        Sql.concat(Sql.columns(width), Sql.map(drawn, position -> "d" + position));
    return identified ? Sql.concat(columns, "id") : columns;
  }

  Relation named(String other) {
    return new Relation(other, width, drawn, masked, identified);
  }
}
