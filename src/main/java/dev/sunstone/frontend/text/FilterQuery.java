package dev.sunstone.frontend.text;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * A query of the form {@code SELECT ... FROM table WHERE condition}, in any dialect.
 *
 * @param condition over the table's plain column names, and on one line
 */
public record FilterQuery(List<String> table, String condition) {
  private static final String OTHER_CLAUSE =
      "group|having|qualify|window|union|intersect|except|limit|offset|fetch|join";
  private static final String AGGREGATE = "count|sum|min|max|avg";

  /** It looks through WITH entries that only rename a table, or that hold the whole query. */
  public static Optional<FilterQuery> of(String sql) {
    WithClause clause = WithClause.of(sql);
    Optional<FilterQuery> query = plain(clause.body(), false);
    for (WithClause.Entry entry : Lists.reverse(clause.entries())) {
      query =
          query.flatMap(
              outer ->
                  outer.table.size() > 1 || !outer.table.get(0).equalsIgnoreCase(entry.name())
                      ? Optional.of(outer)
                      : plain(entry.query(), !outer.condition.isEmpty())
                          .map(
                              inner ->
                                  new FilterQuery(
                                      inner.table,
                                      inner.condition.isEmpty() || outer.condition.isEmpty()
                                          ? inner.condition + outer.condition
                                          : "("
                                              + inner.condition
                                              + ") AND ("
                                              + outer.condition
                                              + ")")));
    }
    return query.filter(found -> !found.condition.isEmpty());
  }

  /** With {@code keepsNames}, its select list must be a star. */
  private static Optional<FilterQuery> plain(String sql, boolean keepsNames) {
    List<Token> tokens = Tokens.of(sql);
    Map<String, Integer> clauses = new HashMap<>();
    for (int at = 0; at < tokens.size(); at = Tokens.closer(tokens, at) + 1) {
      String word = Tokens.lowerCase(tokens, at);
      if (word.matches(OTHER_CLAUSE)
          || (word.matches(AGGREGATE) && Tokens.lowerCase(tokens, at + 1).equals("("))) {
        return Optional.empty();
      }
      clauses.putIfAbsent(word, at);
    }
    int end = clauses.getOrDefault("order", tokens.size());
    int where = clauses.getOrDefault("where", end);
    int from = clauses.getOrDefault("from", -1);
    if (!Tokens.lowerCase(tokens, 0).equals("select")
        || from < 0
        || from + 1 >= where
        || (keepsNames && !(from == 2 && tokens.get(1).is("*")))) {
      return Optional.empty();
    }
    List<String> table = new ArrayList<>();
    int at = from;
    do {
      table.add(tokens.get(at + 1).name());
      at += 2;
    } while (at + 1 < where && tokens.get(at).is("."));
    List<Token> alias =
        tokens.subList(at, where).stream().filter(token -> !token.is("as")).toList();
    if (alias.size() > 1 || !tokens.get(from + 1).isName()) {
      return Optional.empty();
    }
    String condition =
        where + 1 >= end
            ? ""
            : SqlText.onOneLine(
                sql.substring(tokens.get(where + 1).start(), tokens.get(end - 1).end()));
    return unqualified(condition, alias.isEmpty() ? Util.last(table) : alias.get(0).name())
        .map(own -> new FilterQuery(table, own));
  }

  /** Inside a sub-query, a column that lost its qualifier could mean another table's. */
  private static Optional<String> unqualified(String condition, String alias) {
    List<Token> tokens = Tokens.of(condition);
    Set<Token> qualifiers = new HashSet<>();
    for (int at = 0; at + 1 < tokens.size(); at++) {
      if (tokens.get(at).name().equalsIgnoreCase(alias) && tokens.get(at + 1).is(".")) {
        qualifiers.addAll(tokens.subList(at, at + 2));
      }
    }
    return qualifiers.isEmpty() || Volatility.isRowWise(condition)
        ? Optional.of(
            Tokens.rewrite(condition, token -> qualifiers.contains(token) ? "" : token.text()))
        : Optional.empty();
  }
}
