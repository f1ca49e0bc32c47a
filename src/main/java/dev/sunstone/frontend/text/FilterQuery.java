package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * A query that gives a row if, and only if, some row of one table meets a condition. It is read
 * through WITH entries and sub-queries that filter, compute columns or group.
 *
 * @param condition over the table's plain column names, and on one line
 */
public record FilterQuery(List<String> table, String condition) {
  private static final String OTHER_CLAUSE =
      "having|qualify|window|union|intersect|except|limit|offset|fetch|join";
  private static final Set<String> AGGREGATES = Set.of("count", "sum", "min", "max", "avg");

  /**
   * The rows of a table that meet some conditions.
   *
   * @param computed the SQL of each column that is not the table's own, by its name in lower case.
   *     One that takes several rows has none.
   */
  private record Rows(
      List<String> table, List<String> conditions, Map<String, Optional<String>> computed) {
    /** An expression over these rows, as one over the table. */
    Optional<String> overTable(String sql) {
      List<Optional<String>> used =
          SqlText.names(sql).stream().filter(computed::containsKey).map(computed::get).toList();
      // Inside a sub-query, a name could mean another table's column.
      return used.isEmpty()
              || (Volatility.isRowWise(sql) && !used.contains(Optional.<String>empty()))
          ? Optional.of(
              SqlText.withNames(
                  sql, name -> computed.getOrDefault(lowerCase(name), Optional.empty())))
          : Optional.empty();
    }
  }

  public static Optional<FilterQuery> of(String sql) {
    return rows(sql, Map.of())
        .filter(rows -> !rows.conditions.isEmpty())
        .map(
            rows ->
                new FilterQuery(
                    rows.table,
                    rows.conditions.size() == 1
                        ? rows.conditions.get(0)
                        : "(" + String.join(") AND (", rows.conditions) + ")"));
  }

  private static Optional<Rows> rows(String sql, Map<String, Optional<Rows>> outer) {
    WithClause clause = WithClause.of(sql);
    Map<String, Optional<Rows>> entries = new HashMap<>(outer);
    for (WithClause.Entry entry : clause.entries()) {
      entries.put(
          lowerCase(entry.name()),
          rows(entry.query(), entries).filter(any -> entry.columns().isEmpty()));
    }
    return select(clause.body(), entries);
  }

  private static Optional<Rows> select(String sql, Map<String, Optional<Rows>> entries) {
    List<Token> tokens = Tokens.of(sql);
    Map<String, Integer> clauses = new HashMap<>();
    for (int at = 0; at < tokens.size(); at = Tokens.closer(tokens, at) + 1) {
      clauses.putIfAbsent(Tokens.lowerCase(tokens, at), at);
    }
    int end = clauses.getOrDefault("group", clauses.getOrDefault("order", tokens.size()));
    int where = clauses.getOrDefault("where", end);
    int from = clauses.getOrDefault("from", -1);
    if (!Tokens.lowerCase(tokens, 0).equals("select")
        || from < 0
        || from + 1 >= where
        || clauses.keySet().stream().anyMatch(word -> word.matches(OTHER_CLAUSE))
        || (!clauses.containsKey("group") && aggregates(text(sql, tokens.subList(1, from))))) {
      return Optional.empty();
    }
    int last = Tokens.closer(tokens, from + 1);
    while (last + 2 < where && tokens.get(last + 1).is(".")) {
      last += 2;
    }
    if (last >= where) {
      return Optional.empty();
    }
    List<Token> item = tokens.subList(from + 1, last + 1);
    List<Token> alias =
        tokens.subList(last + 1, where).stream().filter(token -> !token.is("as")).toList();
    String qualifier = Util.last(alias.isEmpty() ? item : alias).name();
    String condition = where + 1 >= end ? "" : text(sql, tokens.subList(where + 1, end));
    if (alias.size() > 1
        || !Collections.disjoint(TableNames.plain("SELECT " + condition), entries.keySet())) {
      return Optional.empty();
    }
    return fromItem(sql, item, entries)
        .flatMap(
            input -> {
              Function<String, Optional<String>> overTable =
                  each -> unqualified(each, qualifier).flatMap(input::overTable);
              return overTable
                  .apply(condition)
                  .map(
                      own ->
                          new Rows(
                              input.table,
                              own.isEmpty() ? input.conditions : Sql.concat(input.conditions, own),
                              computed(sql, tokens.subList(1, from), input, overTable)));
            });
  }

  private static Optional<Rows> fromItem(
      String sql, List<Token> item, Map<String, Optional<Rows>> entries) {
    if (item.get(0).is("(")) {
      return rows(sql.substring(item.get(0).end(), Util.last(item).start()), entries);
    }
    List<String> name = item.stream().filter(Token::isName).map(Token::name).toList();
    Optional<Rows> table =
        Optional.of(new Rows(name, List.of(), Map.of())).filter(any -> item.get(0).isName());
    return name.size() == 1 ? entries.getOrDefault(lowerCase(name.get(0)), table) : table;
  }

  /** A name that the select list does not give is no longer read, so it may as well stay. */
  private static Map<String, Optional<String>> computed(
      String sql, List<Token> list, Rows input, Function<String, Optional<String>> overTable) {
    Map<String, Optional<String>> computed = new HashMap<>(input.computed);
    int first = Tokens.lowerCase(list, 0).equals("distinct") ? 1 : 0;
    for (int at = first;
        at <= list.size();
        at = at == list.size() ? at + 1 : Tokens.closer(list, at) + 1) {
      if (at == list.size() || list.get(at).is(",")) {
        List<Token> item = list.subList(first, at);
        first = at + 1;
        int alias = item.size() - 1;
        if (alias > 0
            && !Tokens.lowerCase(item, alias).matches("end|null|true|false|\\d.*")
            && item.get(alias).isName()
            && (item.get(alias - 1).isName() || item.get(alias - 1).is(")"))) {
          String value =
              text(sql, item.subList(0, item.get(alias - 1).is("as") ? alias - 1 : alias));
          computed.put(
              lowerCase(item.get(alias).name()),
              overTable.apply(value).filter(own -> !aggregates(own)).map(own -> "(" + own + ")"));
        }
      }
    }
    return computed;
  }

  private static boolean aggregates(String sql) {
    return SqlText.called(sql).anyMatch(AGGREGATES::contains);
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

  private static String text(String sql, List<Token> tokens) {
    return tokens.isEmpty()
        ? ""
        : SqlText.onOneLine(sql.substring(tokens.get(0).start(), Util.last(tokens).end()));
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
