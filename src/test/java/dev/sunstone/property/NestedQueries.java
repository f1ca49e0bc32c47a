package dev.sunstone.property;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Random nested queries over every operator. Each level has the columns k, a, b and s. */
final class NestedQueries {
  private final Dice dice;
  private final Expressions expressions;
  private final boolean leavesTies;
  private int aliases;

  /** Without {@code leavesTies}, every order is total, so that the SQL has one right answer. */
  NestedQueries(Dice dice, boolean leavesTies) {
    this.dice = dice;
    this.expressions = new Expressions(dice);
    this.leavesTies = leavesTies;
  }

  RandomProduct.Query next() {
    List<String> key =
        dice.of(
            Arrays.asList(
                null, List.of("k"), List.of("k", "s"), List.of("a", "b"), List.<String>of()));
    return new RandomProduct.Query(query(1 + dice.below(3), List.of()), key, Map.of());
  }

  /** A query that may read the rows of the queries around it. */
  private String query(int depth, List<String> outer) {
    if (depth <= 0) {
      return dice.oneIn(15)
          ? "SELECT * FROM (VALUES (1, 2, 0.5, 'x'), (2, NULL, 1.0, 'y'), (1, 2, 0.5, 'x')) v(k, a,"
              + " b, s)"
          : "SELECT k, a, b, s FROM " + dice.pick("r", "t", "u");
    }
    String p = "p" + aliases++;
    String from = " FROM (" + query(depth - 1, outer) + ") " + p;
    List<String> rows = with(outer, p);
    return switch (dice.below(14)) {
      case 0 -> "SELECT " + items(rows) + from + " WHERE " + expressions.condition(rows);
      case 1, 2 -> join(depth, outer, p, from);
      case 3, 4 -> "SELECT " + p + ".*" + from + " WHERE " + test(depth, rows);
      case 5 ->
          "SELECT %1$s.k, %1$s.a, %2$s AS b, %1$s.s%3$s"
              .formatted(
                  p,
                  dice.oneIn(2)
                      ? scalar(depth, rows)
                      : "CAST(" + membership(depth, rows) + " AS INTEGER)",
                  from);
      case 6, 7 -> aggregate(p, from);
      case 8 ->
          "(%s) %s (%s)"
              .formatted(
                  query(depth - 1, outer),
                  dice.pick("UNION", "INTERSECT", "EXCEPT") + dice.pick("", " ALL"),
                  query(depth - 1, outer));
      case 9, 10 -> window(p, from);
      case 11 ->
          "SELECT "
              + p
              + ".*"
              + from
              + " ORDER BY "
              + order(p)
              + dice.pick(" LIMIT 1", " LIMIT 3", " LIMIT 2 OFFSET 1", " OFFSET 2");
      case 12 -> "SELECT DISTINCT " + items(List.of(p)) + from;
      default -> outer.isEmpty() && dice.oneIn(2) ? shared(depth) : lateral(depth, p, from, rows);
    };
  }

  private String items(List<String> rows) {
    return "%s.k AS k, %s AS a, %s AS b, %s AS s"
        .formatted(
            dice.of(rows),
            expressions.number(rows),
            expressions.column(rows),
            expressions.text(rows));
  }

  private String join(int depth, List<String> outer, String p, String from) {
    String q = "p" + aliases++;
    String kind = dice.pick("", "", "LEFT ", "LEFT ", "RIGHT ", "FULL ");
    List<String> both = List.of(p, q);
    String on =
        p
            + dice.pick(".k", ".a")
            + dice.pick(" = ", " = ", " = ", " < ")
            + q
            + dice.pick(".k", ".a");
    return "SELECT %s%s %sJOIN (%s) %s ON %s%s"
        .formatted(
            items(both),
            from,
            kind,
            query(depth - 1 - dice.below(2), outer),
            q,
            on,
            dice.oneIn(3) ? dice.pick(" AND ", " AND ", " OR ") + expressions.condition(both) : "");
  }

  private String lateral(int depth, String p, String from, List<String> rows) {
    String q = "p" + aliases++;
    String inner =
        "("
            + correlated(depth, rows, alias -> alias + ".*")
            + dice.pick("", " ORDER BY 1, 2, 3, 4 LIMIT 2")
            + ") "
            + q;
    return "SELECT "
        + items(List.of(p, q))
        + from
        + dice.pick(", LATERAL " + inner, " LEFT JOIN LATERAL " + inner + " ON TRUE");
  }

  private String shared(int depth) {
    return "WITH w%d AS (%s) SELECT x.k, y.a, x.b, y.s FROM w%1$d x JOIN w%1$d y ON x.k = y.k"
        .formatted(aliases++, query(depth - 1, List.of()));
  }

  private String test(int depth, List<String> rows) {
    String test =
        dice.oneIn(4)
            ? expressions.column(rows) + expressions.comparison() + scalar(depth, rows)
            : membership(depth, rows);
    return dice.oneIn(3) ? test + dice.pick(" AND ", " OR ") + expressions.condition(rows) : test;
  }

  private String membership(int depth, List<String> rows) {
    String values =
        "(" + correlated(depth, rows, alias -> expressions.number(List.of(alias))) + ")";
    return switch (dice.below(3)) {
      case 0 -> dice.pick("", "NOT ") + "EXISTS " + values;
      case 1 -> expressions.column(rows) + dice.pick(" IN ", " NOT IN ") + values;
      default ->
          expressions.column(rows) + expressions.comparison() + dice.pick("ANY ", "ALL ") + values;
    };
  }

  private String scalar(int depth, List<String> rows) {
    return dice.oneIn(4)
        ? "(" + correlated(depth, rows, alias -> alias + ".a") + " ORDER BY 1 DESC LIMIT 1)"
        : "(" + correlated(depth, rows, this::measure) + ")";
  }

  private String correlated(int depth, List<String> outer, UnaryOperator<String> item) {
    String q = "p" + aliases++;
    String link =
        q
            + dice.pick(".k", ".a")
            + dice.pick(" = ", " = ", " = ", " > ")
            + dice.of(outer)
            + dice.pick(".k", ".a");
    String where =
        dice.pick(
            "",
            " WHERE " + link,
            " WHERE " + link,
            " WHERE " + link + " AND " + expressions.condition(with(outer, q)));
    return "SELECT "
        + item.apply(q)
        + " FROM ("
        + query(depth - 1 - dice.below(2), dice.oneIn(3) ? outer : List.of())
        + ") "
        + q
        + where;
  }

  private String measure(String p) {
    String value = expressions.column(List.of(p));
    String call =
        dice.pick(
            "COUNT(*)",
            "COUNT(%s)",
            "SUM(%s)",
            "SUM(%s)",
            "MIN(%s)",
            "MAX(%s)",
            "COUNT(DISTINCT %s)",
            "SUM(DISTINCT %s)",
            "FLOOR(AVG(%s) * 4 + 0.01)",
            "MEDIAN(%s)",
            "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY %s)");
    return call.formatted(value)
        + (dice.oneIn(6) && !call.startsWith("FLOOR")
            ? " FILTER (WHERE " + expressions.condition(List.of(p)) + ")"
            : "");
  }

  private String aggregate(String p, String from) {
    String results = measure(p) + " AS a, " + measure(p) + " AS b";
    String having = dice.oneIn(4) ? " HAVING " + measure(p) + expressions.comparison() + "2" : "";
    return switch (dice.below(5)) {
      case 0 -> "SELECT 1 AS k, %s, MAX(%s.s) AS s%s%s".formatted(results, p, from, having);
      case 1 ->
          "SELECT %1$s.k, %2$s, STRING_AGG(%1$s.s, '' ORDER BY %1$s.s) AS s%3$s GROUP BY %1$s.k%4$s"
              .formatted(p, results, from, having);
      case 2 ->
          "SELECT %1$s.k, GROUPING(%1$s.k, %1$s.s) AS a, %2$s AS b, %1$s.s%3$s GROUP BY %4$s"
              .formatted(
                  p,
                  measure(p),
                  from,
                  dice.pick(
                          "ROLLUP (%1$s.k, %1$s.s)",
                          "CUBE (%1$s.k, %1$s.s)", "GROUPING SETS ((%1$s.k), (%1$s.s))")
                      .formatted(p));
      default ->
          "SELECT %1$s.k, %2$s, %1$s.s%3$s GROUP BY %1$s.k, %1$s.s%4$s"
              .formatted(p, results, from, having);
    };
  }

  private String window(String p, String from) {
    String partition = dice.pick("", "PARTITION BY " + p + ".k ", "PARTITION BY " + p + ".s ");
    String value = expressions.column(List.of(p));
    String peers =
        "ORDER BY " + expressions.column(List.of(p)) + dice.pick("", " DESC", " NULLS FIRST");
    String call =
        switch (dice.below(4)) {
          case 0 ->
              dice.pick("RANK()", "DENSE_RANK()", "SUM(" + value + ")", "COUNT(*)")
                  + " OVER ("
                  + partition
                  + peers
                  + ")";
          case 1 ->
              dice.pick("MAX", "SUM", "COUNT")
                  + "("
                  + value
                  + ") OVER ("
                  + partition
                  + dice.pick("", peers + " RANGE BETWEEN 1 PRECEDING AND CURRENT ROW")
                  + ")";
          case 2 ->
              dice.pick(
                      "ROW_NUMBER()", "NTILE(2)", "LAG(" + value + ")", "LEAD(" + value + ", 2, 0)")
                  + " OVER ("
                  + partition
                  + "ORDER BY "
                  + order(p)
                  + ")";
          default ->
              dice.pick("SUM", "FIRST_VALUE", "LAST_VALUE")
                  + "("
                  + value
                  + ") OVER ("
                  + partition
                  + "ORDER BY "
                  + order(p)
                  + " ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)";
        };
    return dice.oneIn(3)
        ? "SELECT " + p + ".*" + from + " QUALIFY " + call + " <= 2"
        : "SELECT %1$s.k, %1$s.a, %2$s AS b, %1$s.s%3$s".formatted(p, call, from);
  }

  private String order(String p) {
    String first = expressions.column(List.of(p)) + dice.pick("", " DESC", " DESC NULLS FIRST");
    return leavesTies ? first : "%s, %2$s.k, %2$s.a, %2$s.b, %2$s.s".formatted(first, p);
  }

  private static List<String> with(List<String> rows, String more) {
    return Stream.concat(rows.stream(), Stream.of(more)).toList();
  }
}
