package dev.sunstone.sql;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Quoting and lists, for the connectors' own statements and for the names in the tree. */
public final class Sql {
  private Sql() {}

  public static String name(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public static String name(String schema, String identifier) {
    return name(schema) + "." + name(identifier);
  }

  /** A name as Spark quotes it. */
  public static String backquoted(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  public static String string(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** Encloses a user's SQL, which may end in a line comment. */
  public static String enclose(String sql) {
    return "(" + sql + "\n)";
  }

  public static String cast(String value, String type) {
    return "CAST(" + value + " AS " + type + ")";
  }

  public static String and(List<String> conditions) {
    return conditions.isEmpty() ? "TRUE" : "(" + String.join(" AND ", conditions) + ")";
  }

  public static String or(List<String> conditions) {
    return conditions.isEmpty() ? "FALSE" : "(" + String.join(" OR ", conditions) + ")";
  }

  public static String where(List<String> conditions) {
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  /** A clause such as GROUP BY with its list, or nothing when the list is empty. */
  public static String clause(String keyword, List<String> items) {
    return items.isEmpty() ? "" : " " + keyword + " " + list(items);
  }

  public static String list(List<String> items) {
    return String.join(", ", items);
  }

  public static <T> String list(Collection<T> items, Function<T, String> toSql) {
    return list(map(items, toSql));
  }

  public static <T, R> List<R> map(Collection<T> items, Function<T, R> change) {
    return items.stream().map(change).toList();
  }

  public static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  public static List<String> concat(List<String> first, String... more) {
    return concat(first, List.of(more));
  }

  /** Generated SQL names columns by position, so that no user's name can collide with its own. */
  public static String column(int position) {
    return "c" + position;
  }

  public static List<String> columns(int count) {
    return IntStream.range(0, count).mapToObj(Sql::column).toList();
  }

  /** A select list that gives the expressions their positional names. */
  public static List<String> asColumns(List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> expressions.get(i) + " AS " + column(i))
        .toList();
  }

  public static String unionAll(List<String> selects) {
    return selects.stream().map(select -> "(" + select + ")").collect(joining(" UNION ALL "));
  }
}
