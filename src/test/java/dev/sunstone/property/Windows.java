package dev.sunstone.property;

import java.util.List;

/** Random calls of window functions. */
record Windows(Dice dice, Expressions expressions) {
  /** Takes an ORDER BY list for the functions that need one without ties. */
  String call(String p, String order) {
    String partition =
        dice.pick("", "PARTITION BY %s.k ", "PARTITION BY %s.s ", "PARTITION BY %s.v ")
            .formatted(p);
    String value = expressions.column(List.of(p));
    String peers =
        "ORDER BY " + expressions.column(List.of(p)) + dice.pick("", " DESC", " NULLS FIRST");
    return switch (dice.below(4)) {
      case 0 ->
          "%s OVER (%s%s)"
              .formatted(
                  dice.pick("RANK()", "DENSE_RANK()", "SUM(" + value + ")", "COUNT(*)"),
                  partition,
                  peers);
      case 1 ->
          "%s(%s) OVER (%s%s)"
              .formatted(
                  dice.pick("MAX", "SUM", "COUNT"),
                  value,
                  partition,
                  dice.pick("", peers + " RANGE BETWEEN 1 PRECEDING AND CURRENT ROW"));
      case 2 ->
          "%s OVER (%sORDER BY %s)"
              .formatted(
                  dice.pick(
                      "ROW_NUMBER()",
                      "NTILE(2)",
                      "LAG(" + value + ")",
                      "LEAD(" + value + ", 2, 0)"),
                  partition,
                  order);
      default ->
          "%s(%s) OVER (%sORDER BY %s ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)"
              .formatted(dice.pick("SUM", "FIRST_VALUE", "LAST_VALUE"), value, partition, order);
    };
  }

  /** A call that takes its rows in the order in which they come. */
  String unordered(String p) {
    return dice.pick(
            "ROW_NUMBER() OVER ()",
            "LAG(%s) OVER ()",
            "FIRST_VALUE(%s) OVER ()",
            "SUM(%s) OVER (ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)")
        .formatted(expressions.column(List.of(p)));
  }
}
