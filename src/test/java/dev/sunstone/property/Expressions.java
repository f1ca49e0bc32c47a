package dev.sunstone.property;

import java.util.List;

/** Random expressions over rows that have the columns k, a, b and s. They never fail. */
record Expressions(Dice dice) {
  String column(List<String> rows) {
    return dice.of(rows) + "." + dice.pick("k", "a", "a", "b");
  }

  String number(List<String> rows) {
    return switch (dice.below(12)) {
      case 0 -> "(" + column(rows) + dice.pick(" + ", " - ", " * ") + column(rows) + ")";
      case 1 ->
          dice.oneIn(4)
              ? "(" + dice.of(rows) + ".k % 2)"
              : "(" + column(rows) + dice.pick(" + 1", " / 2", " * 0") + ")";
      case 2 -> "COALESCE(" + column(rows) + ", 2)";
      case 3 ->
          "CASE WHEN "
              + leaf(rows)
              + " THEN "
              + column(rows)
              + " ELSE "
              + dice.pick("0", "NULL", column(rows))
              + " END";
      default -> column(rows);
    };
  }

  String text(List<String> rows) {
    String column = dice.of(rows) + ".s";
    return dice.pick(
        column, column, column, "COALESCE(" + column + ", 'y')", "UPPER(" + column + ")");
  }

  String comparison() {
    return dice.pick(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  String condition(List<String> rows) {
    return switch (dice.below(8)) {
      case 0, 1 -> "(" + condition(rows) + " AND " + leaf(rows) + ")";
      case 2 -> "(" + leaf(rows) + " OR " + condition(rows) + ")";
      case 3 -> "NOT (" + condition(rows) + ")";
      default -> leaf(rows);
    };
  }

  private String leaf(List<String> rows) {
    return switch (dice.below(9)) {
      case 0 -> dice.pick(column(rows), text(rows)) + dice.pick(" IS NULL", " IS NOT NULL");
      case 1 -> text(rows) + dice.pick(" = 'x'", " <> 'y'", " IN ('x', 'z')", " LIKE 'y%'");
      case 2 ->
          column(rows)
              + dice.pick(" IN (1, 2)", " NOT IN (2, 3)", " NOT IN (1, NULL)", " BETWEEN 1 AND 2");
      case 3 -> column(rows) + comparison() + column(rows);
      case 4 ->
          column(rows) + dice.pick(" IS DISTINCT FROM ", " IS NOT DISTINCT FROM ") + column(rows);
      default -> number(rows) + comparison() + dice.pick("1", "2", "2.5", "3");
    };
  }
}
