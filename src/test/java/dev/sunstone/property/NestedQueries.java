package dev.sunstone.property;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Random nested queries over every operator. Each level has the columns k, a, b, s and v. */
final class NestedQueries {
  private final Dice dice;
  private final Setting setting;
  private final Expressions expressions;
  private final Windows windows;
  private final boolean leavesTies;
  private Setting.Extra extra;
  private int aliases;

  /** Without {@code leavesTies}, every order is total, so that the SQL has one right answer. */
  NestedQueries(Dice dice, Setting setting, boolean leavesTies) {
    this.dice = dice;
    this.setting = setting;
    this.expressions = new Expressions(dice);
    this.windows = new Windows(dice, expressions);
    this.leavesTies = leavesTies;
  }

  /** For DuckDB, over {@link RandomTable}s. */
  NestedQueries(Dice dice, boolean leavesTies) {
    this(dice, Setting.ofRandomTables(dice, false), leavesTies);
  }

  RandomProduct.Query next() {
    return next(dice.pick(Setting.Extra.values()), 1 + dice.below(3));
  }

  RandomProduct.Query next(Setting.Extra type, int depth) {
    extra = type;
    List<String> key =
        dice.of(
            Arrays.asList(
                null,
                List.of("k"),
                List.of("k", "s"),
                List.of("a", "b"),
                List.of("v"),
                List.<String>of()));
    return new RandomProduct.Query(
        setting.flavour().respell(query(depth, List.of())), key, Map.of());
  }

  /** A query that may read the rows of the queries around it. */
  private String query(int depth, List<String> outer) {
    if (depth <= 0) {
      return dice.oneIn(15)
          ? "SELECT * FROM (VALUES (1, 2, 0.5, 'x', %1$s), (2, NULL, 1.0, 'y', NULL), (1, 2, 0.5, 'x', %1$s)) w(k, a, b, s, v)"
              .formatted(extra.literal)
          : setting.leaf().apply(extra);
    }
    if (setting.leavesCalcite() && dice.oneIn(5)) {
      return Dialects.level(dice, setting.flavour(), () -> query(depth - 1, List.of()));
    }
    String p = alias();
    String from = " FROM (" + query(depth - 1, outer) + ") " + p;
    List<String> rows = with(outer, p);
    return switch (dice.below(16)) {
      case 0 -> "SELECT " + items(rows) + from + " WHERE " + condition(rows);
      case 1, 2 -> join(depth, outer, p, from);
      case 3, 4 -> "SELECT " + p + ".*" + from + " WHERE " + test(depth, rows);
      case 5 ->
          withB(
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
      case 9, 10 -> window(p, from, windows.call(p, order(p)));
      case 11 -> "SELECT " + p + ".*" + from + " ORDER BY " + order(p) + limit();
      case 12 -> "SELECT DISTINCT " + items(List.of(p)) + from;
      case 13, 14 ->
          // A database may drop the order of a correlated sub-query, and Trino drops that of any.
          outer.isEmpty() && setting.flavour() != Flavour.TRINO
              ? overOrdered(p, from)
              : aggregate(p, from);
      default -> outer.isEmpty() && dice.oneIn(2) ? shared(depth) : lateral(depth, p, from, rows);
    };
  }

  private String items(List<String> rows) {
    String v = dice.of(rows) + ".v";
    return "%s.k AS k, %s AS a, %s AS b, %s AS s, %s AS v"
        .formatted(
            dice.of(rows),
            expressions.number(rows),
            expressions.column(rows),
            expressions.text(rows),
            dice.oneIn(3) ? dice.of(extra.functions).formatted(v) : v);
  }

  private String condition(List<String> rows) {
    return dice.oneIn(4)
        ? dice.of(rows) + ".v" + expressions.comparison() + extra.literal
        : expressions.condition(rows);
  }

  private String limit() {
    return dice.pick(" LIMIT 1", " LIMIT 3", " LIMIT 2 OFFSET 1", " OFFSET 2");
  }

  /** An operator with no order of its own, above rows whose sort key is often not shown. */
  private String overOrdered(String p, String from) {
    String q = alias();
    String shown = dice.pick("%1$s.a, %1$s.b", "%1$s.k AS a, 1 AS b").formatted(p);
    String ordered =
        " FROM (SELECT %1$s.k, %2$s, %1$s.s, %1$s.v%3$s ORDER BY %4$s%5$s) %6$s"
            .formatted(p, shown, from, order(p), dice.pick("", "", " LIMIT 5"), q);
    String rows = ordered + (dice.oneIn(3) ? " WHERE " + condition(List.of(q)) : "");
    String first = setting.isPostgres() ? "(array_agg(%s.a))[1]" : "FIRST(%s.a)";
    return switch (dice.below(4)) {
      case 0 -> "SELECT " + q + ".*" + rows + limit();
      case 1 -> withB(q, windows.unordered(q), rows);
      case 2 ->
          "SELECT 1 AS k, %s AS a, COUNT(*) AS b, STRING_AGG(%s.s, '') AS s, MIN(%2$s.v) AS v%s"
              .formatted(first.formatted(q), q, rows);
      default ->
          // PostgreSQL may sort the rows anew to group them.
          setting.isPostgres()
              ? withB(q, "ROW_NUMBER() OVER ()", rows) + limit()
              : "SELECT %1$s.k, %2$s AS a, LAST(%1$s.b) AS b, STRING_AGG(%1$s.s, '') AS s, ANY_VALUE(%1$s.v) AS v%3$s GROUP BY %1$s.k"
                  .formatted(q, first.formatted(q), rows);
    };
  }

  private String join(int depth, List<String> outer, String p, String from) {
    String q = alias();
    String kind = dice.pick("", "", "LEFT ", "LEFT ", "RIGHT ", "FULL ");
    boolean needsEquality = setting.isPostgres() && kind.equals("FULL ");
    List<String> both = List.of(p, q);
    String comparison = needsEquality ? " = " : dice.pick(" = ", " = ", " = ", " < ");
    String on =
        dice.oneIn(5)
            ? p + ".v" + comparison + q + ".v"
            : p + dice.pick(".k", ".a") + comparison + q + dice.pick(".k", ".a");
    String more = needsEquality ? " AND " : dice.pick(" AND ", " AND ", " OR ");
    return "SELECT %s%s %sJOIN (%s) %s ON %s%s"
        .formatted(
            items(both),
            from,
            kind,
            query(depth - 1 - dice.below(2), outer),
            q,
            on,
            dice.oneIn(3) ? more + condition(both) : "");
  }

  private String lateral(int depth, String p, String from, List<String> rows) {
    String q = alias();
    String inner =
        "(%s%s) %s"
            .formatted(
                correlated(depth, rows, alias -> alias + ".*"),
                dice.pick("", " ORDER BY 1, 2, 3, 4, 5 LIMIT 2"),
                q);
    return "SELECT "
        + items(List.of(p, q))
        + from
        + dice.pick(", LATERAL " + inner, " LEFT JOIN LATERAL " + inner + " ON TRUE");
  }

  private String shared(int depth) {
    return "WITH w%d AS (%s) SELECT x.k, y.a, x.b, y.s, x.v FROM w%1$d x JOIN w%1$d y ON x.k = y.k"
        .formatted(aliases++, query(depth - 1, List.of()));
  }

  private String test(int depth, List<String> rows) {
    String test =
        dice.oneIn(4)
            ? expressions.column(rows) + expressions.comparison() + scalar(depth, rows)
            : membership(depth, rows);
    return dice.oneIn(3) ? test + dice.pick(" AND ", " OR ") + condition(rows) : test;
  }

  private String membership(int depth, List<String> rows) {
    boolean isOfV = dice.oneIn(5);
    String own = isOfV ? dice.of(rows) + ".v" : expressions.column(rows);
    String values =
        "("
            + correlated(
                depth, rows, alias -> isOfV ? alias + ".v" : expressions.number(List.of(alias)))
            + ")";
    return switch (dice.below(3)) {
      case 0 -> dice.pick("", "NOT ") + "EXISTS " + values;
      case 1 -> own + dice.pick(" IN ", " NOT IN ") + values;
      default -> own + expressions.comparison() + dice.pick("ANY ", "ALL ") + values;
    };
  }

  private String scalar(int depth, List<String> rows) {
    return dice.oneIn(4)
        ? "(" + correlated(depth, rows, alias -> alias + ".a") + " ORDER BY 1 DESC LIMIT 1)"
        : "(" + correlated(depth, rows, this::measure) + ")";
  }

  private String correlated(int depth, List<String> outer, UnaryOperator<String> item) {
    String q = alias();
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
            " WHERE " + link + " AND " + condition(with(outer, q)));
    return "SELECT %s FROM (%s) %s%s"
        .formatted(
            item.apply(q),
            query(depth - 1 - dice.below(2), dice.oneIn(3) ? outer : List.of()),
            q,
            where);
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
            setting.isPostgres() ? "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY %s)" : "MEDIAN(%s)",
            "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY %s)");
    return call.formatted(value)
        + (dice.oneIn(6) && !call.startsWith("FLOOR")
            ? " FILTER (WHERE " + condition(List.of(p)) + ")"
            : "");
  }

  private String aggregate(String p, String from) {
    String results = measure(p) + " AS a, " + measure(p) + " AS b";
    String v = dice.pick("MIN(", "MAX(") + p + ".v) AS v";
    String having = dice.oneIn(4) ? " HAVING " + measure(p) + expressions.comparison() + "2" : "";
    return switch (dice.below(6)) {
      case 0 -> "SELECT 1 AS k, %s, MAX(%s.s) AS s, %s%s%s".formatted(results, p, v, from, having);
      case 1 ->
          "SELECT %1$s.k, %2$s, STRING_AGG(%1$s.s, '' ORDER BY %6$s%1$s.s) AS s, %3$s%4$s GROUP BY %1$s.k%5$s"
              .formatted(p, results, v, from, having, dice.pick("", p + ".a DESC, ", p + ".v, "));
      case 2 ->
          "SELECT %1$s.k, GROUPING(%1$s.k, %1$s.s) AS a, %2$s AS b, %1$s.s, %3$s%4$s GROUP BY %5$s"
              .formatted(
                  p,
                  measure(p),
                  v,
                  from,
                  dice.pick(
                          "ROLLUP (%1$s.k, %1$s.s)",
                          "CUBE (%1$s.k, %1$s.s)", "GROUPING SETS ((%1$s.k), (%1$s.s))")
                      .formatted(p));
      case 3 ->
          "SELECT MAX(%1$s.k) AS k, %2$s, MIN(%1$s.s) AS s, %1$s.v%3$s GROUP BY %1$s.v%4$s"
              .formatted(p, results, from, having);
      default ->
          "SELECT %1$s.k, %2$s, %1$s.s, %3$s%4$s GROUP BY %1$s.k, %1$s.s%5$s"
              .formatted(p, results, v, from, having);
    };
  }

  private String window(String p, String from, String call) {
    if (!dice.oneIn(3)) {
      return withB(p, call, from);
    }
    return setting.flavour() != Flavour.DUCKDB
        ? "SELECT k, a, b, s, v FROM (SELECT %s.*, %s AS n%s) %s WHERE n <= 2"
            .formatted(p, call, from, alias())
        : "SELECT " + p + ".*" + from + " QUALIFY " + call + " <= 2";
  }

  private static String withB(String p, String b, String from) {
    return "SELECT %1$s.k, %1$s.a, %2$s AS b, %1$s.s, %1$s.v%3$s".formatted(p, b, from);
  }

  private String order(String p) {
    String first =
        (dice.oneIn(4) ? p + ".v" : expressions.column(List.of(p)))
            + dice.pick("", " DESC", " DESC NULLS FIRST");
    return leavesTies ? first : "%s, %2$s.k, %2$s.a, %2$s.b, %2$s.s, %2$s.v".formatted(first, p);
  }

  private String alias() {
    return "p" + aliases++;
  }

  private static List<String> with(List<String> rows, String more) {
    return Stream.concat(rows.stream(), Stream.of(more)).toList();
  }
}
