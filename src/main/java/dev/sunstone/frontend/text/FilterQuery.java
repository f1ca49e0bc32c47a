package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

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
    /** A name that the select list does not give is no longer read, so it may as well stay. */
    Optional<Rows> select(Span list, String alias, String condition) {
      Map<String, Optional<String>> all = new HashMap<>(computed);
      for (Span item : (list.word(0).equals("distinct") ? list.after(0) : list).items()) {
        if (endsInAlias(item)) {
          all.put(
              lowerCase(item.name(item.size() - 1)),
              overTable(item.range(0, item.size() - 1).until("as").text(), alias)
                  .filter(own -> !aggregates(own))
                  .map(own -> "(" + own + ")"));
        }
      }
      return overTable(condition, alias)
          .map(
              own ->
                  new Rows(table, own.isEmpty() ? conditions : Sql.concat(conditions, own), all));
    }

    /** An expression over these rows under an alias, as one over the table. */
    private Optional<String> overTable(String sql, String alias) {
      String plain =
          TableNames.rewrite(
              sql,
              name ->
                  IntStream.range(1, name.parts().size())
                      .filter(part -> name.parts().get(part - 1).equalsIgnoreCase(alias))
                      .mapToObj(name::from)
                      .findFirst());
      List<Optional<String>> used =
          SqlText.names(plain).stream().filter(computed::containsKey).map(computed::get).toList();
      // Inside a sub-query, a name with no qualifier could mean another table's column.
      return (used.isEmpty() && plain.equals(sql))
              || (Volatility.isRowWise(sql) && !used.contains(Optional.<String>empty()))
          ? Optional.of(
              SqlText.withNames(
                  plain, name -> computed.getOrDefault(lowerCase(name), Optional.empty())))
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
    return select(Span.of(SqlText.onOneLine(clause.body())), entries);
  }

  private static Optional<Rows> select(Span query, Map<String, Optional<Rows>> entries) {
    Span list = query.after(0).until("from");
    Span rest = query.past("from").until("group|order");
    Span from = rest.until("where");
    String condition = rest.past("where").text();
    if (!query.word(0).equals("select")
        || from.size() == 0
        || query.find(OTHER_CLAUSE) < query.size()
        || (query.find("group") == query.size() && aggregates(list.text()))
        || !Collections.disjoint(TableNames.plain("SELECT " + condition), entries.keySet())) {
      return Optional.empty();
    }
    int last = Math.max(from.closer(0), from.nameEnd(0));
    if (last >= from.size()
        || from.after(last).size() > (from.word(last + 1).equals("as") ? 2 : 1)) {
      return Optional.empty();
    }
    String qualifier = from.name(from.size() - 1);
    return fromItem(from.range(0, last + 1), entries)
        .flatMap(input -> input.select(list, qualifier, condition));
  }

  private static Optional<Rows> fromItem(Span item, Map<String, Optional<Rows>> entries) {
    if (item.word(0).equals("(")) {
      return rows(item.inside(0).text(), entries);
    }
    List<String> name = SqlText.spelledNames(item.text()).toList();
    Optional<Rows> table =
        Optional.of(new Rows(name, List.of(), Map.of()))
            .filter(any -> item.tokens().get(0).isName());
    return name.size() == 1 ? entries.getOrDefault(lowerCase(name.get(0)), table) : table;
  }

  private static boolean endsInAlias(Span item) {
    int last = item.size() - 1;
    return last > 0
        && item.tokens().get(last).isName()
        && !item.word(last).matches("end|null|true|false|\\d.*")
        && (item.tokens().get(last - 1).isName() || item.word(last - 1).equals(")"));
  }

  private static boolean aggregates(String sql) {
    return SqlText.called(sql).anyMatch(AGGREGATES::contains);
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
