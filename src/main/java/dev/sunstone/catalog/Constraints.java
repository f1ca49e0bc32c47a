package dev.sunstone.catalog;

import java.util.List;

/** What a database's catalogue says of a table, beside its primary key. */
public record Constraints(
    List<ForeignKey> foreignKeys,
    List<String> notNull,
    List<List<String>> unique,
    List<String> conditions,
    boolean enforcesForeignKeys) {
  static final Constraints NONE =
      new Constraints(List.of(), List.of(), List.of(), List.of(), false);

  /**
   * Columns that refer to those of a table, whose schema has the name that the product uses.
   *
   * @param holdsParent whether the database refuses to delete a row that is referred to
   */
  public record ForeignKey(
      List<String> columns, List<String> table, List<String> to, boolean holdsParent) {}
}
