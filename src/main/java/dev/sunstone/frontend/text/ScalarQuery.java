package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * The clauses of {@code SELECT item FROM from WHERE a AND b [GROUP BY keys] [[ORDER BY order] LIMIT
 * 1]}, as the user wrote them. It is read by its words, so only a database can tell what each name
 * means.
 *
 * @param order empty if it has none
 * @param takesFirst whether it has LIMIT 1
 */
public record ScalarQuery(
    String item,
    String from,
    List<Conjunct> conjuncts,
    List<String> groupKeys,
    String order,
    boolean takesFirst) {
  private static final String IN_A_QUERY =
      "select|values|table|union|intersect|except|order|limit|offset|fetch|for";
  private static final String BEFORE_ROWS = "exists|in|any|all|some|array";
  private static final String OTHER_CLAUSE =
      "having|window|union|intersect|except|offset|fetch|for";
  private static final String LOOSER_THAN_EQUALS = "and|or|not|is|isnull|notnull";

  /** A condition under AND, with its two sides if it is an equality, and else with none. */
  public record Conjunct(String sql, List<String> sides) {}

  /**
   * An expression with a hole for each outermost sub-query that gives one value.
   *
   * @param queries what stood in the holes, without its parentheses
   */
  public record Holes(Template around, List<String> queries) {}

  public static Holes in(String expression) {
    List<Span> found = new ArrayList<>();
    collect(Span.of(expression), "", found);
    List<String> pieces = new ArrayList<>();
    int copied = 0;
    for (Span query : found) {
      pieces.add(expression.substring(copied, query.tokens().get(0).start()));
      copied = Util.last(query.tokens()).end();
    }
    pieces.add(expression.substring(copied));
    return new Holes(new Template(pieces), Sql.map(found, query -> query.inside(0).text()));
  }

  /** Takes the word before the span, since {@code IN ((SELECT ...))} still reads many rows. */
  private static void collect(Span span, String before, List<Span> found) {
    for (int at = 0; at < span.size(); at = span.closer(at) + 1) {
      int last = span.closer(at);
      if (last > at && last < span.size()) {
        Span inside = span.inside(at);
        String word = isEnclosed(span) ? before : span.keyword(at - 1);
        if (!has(inside, IN_A_QUERY)) {
          collect(inside, word, found);
        } else if (span.word(at).equals("(") && !word.matches(BEFORE_ROWS)) {
          found.add(span.range(at, last + 1));
        }
      }
    }
  }

  /** Nothing for a query of any other form. */
  public static Optional<ScalarQuery> of(String sql) {
    Span query = Span.of(sql);
    Span list = query.after(0).until("from");
    Span item = list.until("as");
    Span body = query.past("from").until("group|order|limit");
    Span order = query.past("order").after(0).until("limit");
    boolean takesFirst = has(query, "limit");
    if (!query.word(0).equals("select")
        || has(query, OTHER_CLAUSE)
        || !has(body, "where")
        || list.items().size() != 1
        || item.word(0).equals("*")
        || SqlText.hasStar(item.text())
        || SqlText.names(list.text() + " " + order.text()).contains("over")
        || (takesFirst && !query.past("limit").text().equals("1"))
        || mayMeanItem(order, list)) {
      return Optional.empty();
    }
    return Optional.of(
        new ScalarQuery(
            item.text(),
            body.until("where").text(),
            conjuncts(body.past("where")),
            Sql.map(query.past("group").after(0).until("order|limit").items(), Span::text),
            order.text(),
            takesFirst));
  }

  /** In an ORDER BY, a number or a bare name may mean the select list, and not a column. */
  private static boolean mayMeanItem(Span order, Span list) {
    boolean isColumn = list.nameEnd(0) == list.size() - 1;
    Set<String> names = isColumn ? Set.of() : SqlText.names(list.text());
    return TableNames.in(order.text()).stream()
        .map(name -> String.join(".", name.parts()).toLowerCase(Locale.ROOT))
        .anyMatch(name -> Tokens.isWholeNumber(name) || names.contains(name));
  }

  private static List<Conjunct> conjuncts(Span condition) {
    if (isEnclosed(condition) && !has(condition.inside(0), IN_A_QUERY)) {
      return conjuncts(condition.inside(0));
    }
    if (positions(condition, "or").isEmpty()) {
      int openRanges = 0;
      for (int at : positions(condition, "between|and")) {
        openRanges += condition.word(at).equals("between") ? 1 : -1;
        if (openRanges < 0) {
          return Sql.concat(conjuncts(condition.range(0, at)), conjuncts(condition.after(at)));
        }
      }
    }
    return List.of(new Conjunct(condition.text(), sides(condition)));
  }

  private static List<String> sides(Span condition) {
    List<Integer> signs = positions(condition, "=");
    if (signs.size() != 1
        || signs.get(0) == 0
        || !positions(condition, LOOSER_THAN_EQUALS).isEmpty()) {
      return List.of();
    }
    int at = signs.get(0);
    boolean isWholeOperator =
        Tokens.operatorEnd(condition.tokens(), at - 1) == at
            && Tokens.operatorEnd(condition.tokens(), at) == at + 1;
    return isWholeOperator && !condition.word(at + 1).matches("any|all|some")
        ? List.of(condition.range(0, at).text(), condition.after(at).text())
        : List.of();
  }

  /** Where these words stand outside any brackets and any CASE. */
  private static List<Integer> positions(Span span, String words) {
    List<Integer> found = new ArrayList<>();
    int depth = 0;
    for (int at = 0; at < span.size(); at = span.closer(at) + 1) {
      String word = span.keyword(at);
      depth += word.equals("case") ? 1 : word.equals("end") ? -1 : 0;
      if (depth == 0 && word.matches(words)) {
        found.add(at);
      }
    }
    return found;
  }

  private static boolean has(Span span, String words) {
    return span.find(words) < span.size();
  }

  private static boolean isEnclosed(Span span) {
    return span.word(0).equals("(") && span.closer(0) == span.size() - 1;
  }
}
