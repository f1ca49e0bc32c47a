package dev.sunstone.eval.worlds;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Set;

/**
 * Rows in many worlds. Its columns are the attributes by position, {@code d0, d1, ...} for those
 * that may be drawn, {@code id} if it is identified, and always the mask {@code m}.
 */
record Masked(Rows rows, int width, Set<Integer> drawn, boolean masked, boolean identified) {
  /** A relation with no drawn marks and no identity. */
  Masked(Rows rows, int width, boolean masked) {
    this(rows, width, Set.of(), masked, false);
  }

  /** Every column but the mask. */
  List<String> payload() {
    List<String> columns =
        Sql.concat(Sql.columns(width), Sql.map(drawn, position -> "d" + position));
    return identified ? Sql.concat(columns, "id") : columns;
  }

  Masked with(Rows other) {
    return new Masked(other, width, drawn, masked, identified);
  }
}
