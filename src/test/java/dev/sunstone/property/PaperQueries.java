package dev.sunstone.property;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random queries of the paper's class: projections, filters, inner joins, IN, EXISTS, ANY and UNION
 * ALL.
 */
final class PaperQueries {
  private final Dice dice;
  private final Expressions expressions;
  private int aliases;

  PaperQueries(Dice dice) {
    this.dice = dice;
    this.expressions = new Expressions(dice);
  }

  RandomProduct.Query next() {
    int width = dice.pick(1, 1, 1, 2, 2, 3);
    String sql = select(width, "one");
    if (dice.oneIn(6)) {
      sql += " UNION ALL " + select(width, dice.pick("two", "two", "one"));
    }
    List<String> ids = IntStream.range(0, width).mapToObj(i -> "id" + i).toList();
    List<String> key =
        switch (dice.below(8)) {
          case 0 -> null;
          case 1 -> List.of("id0");
          case 2 -> Stream.concat(ids.stream(), Stream.of("tag", "z")).toList();
          default -> Stream.concat(ids.stream(), Stream.of("tag")).toList();
        };
    return new RandomProduct.Query(
        sql, key, key != null && dice.oneIn(6) ? Map.of("x", "1") : Map.of());
  }

  private String select(int width, String tag) {
    List<String> unused = new ArrayList<>(List.of("r", "t", "u"));
    List<String> rows = new ArrayList<>();
    List<String> from = new ArrayList<>();
    List<String> where = new ArrayList<>();
    List<String> items = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      String alias = "p" + aliases++;
      from.add(table(unused) + " " + alias);
      if (i > 0 && !dice.oneIn(6)) {
        where.add(link(dice.of(rows), alias));
      }
      rows.add(alias);
      items.add(alias + ".id AS id" + i);
    }
    if (!dice.oneIn(4)) {
      where.add(expressions.condition(rows));
    }
    if (dice.oneIn(3)) {
      where.add(subQuery(rows, unused));
    }
    items.add(
        "'"
            + tag
            + "' AS tag, "
            + expressions.number(rows)
            + " AS x, "
            + expressions.text(rows)
            + " AS z");
    items.add((dice.oneIn(4) ? expressions.condition(rows) : "TRUE") + " AS y");
    return "SELECT "
        + String.join(", ", items)
        + " FROM "
        + String.join(", ", from)
        + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where));
  }

  private String table(List<String> unused) {
    String table =
        unused.isEmpty() || dice.oneIn(10)
            ? dice.pick("r", "t", "u")
            : unused.remove(dice.below(unused.size()));
    List<String> own = List.of(table);
    return dice.oneIn(4)
        ? "(SELECT id, k, %s AS a, b, s FROM %s WHERE %s)"
            .formatted(expressions.number(own), table, expressions.condition(own))
        : table;
  }

  private String link(String one, String other) {
    return one
        + dice.pick(".k", ".k", ".a")
        + dice.pick(" = ", " = ", " = ", " < ")
        + other
        + dice.pick(".k", ".k", ".a");
  }

  private String subQuery(List<String> outer, List<String> unused) {
    String alias = "p" + aliases++;
    List<String> inner = new ArrayList<>(List.of(alias));
    String from = " FROM " + table(unused) + " " + alias;
    if (dice.oneIn(5)) {
      inner.add("p" + aliases++);
      from += " JOIN " + table(unused) + " " + inner.get(1) + " ON " + link(alias, inner.get(1));
    }
    String where =
        " WHERE "
            + expressions.condition(inner)
            + (dice.oneIn(2) ? " AND " + link(dice.of(outer), alias) : "");
    String values = "(SELECT " + expressions.number(inner) + from + where + ")";
    return dice.oneIn(2)
        ? dice.pick("", "NOT ") + "EXISTS " + values
        : expressions.column(outer)
            + dice.pick(" IN ", " IN ", " NOT IN ", " < ANY ", " >= ALL ")
            + values;
  }
}
