package dev.sunstone.sql;

import java.util.List;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One SELECT. Each method gives another with more in it. */
public record Select(List<Item> items, List<From> from, List<Condition> where, List<String> groupBy)
    implements Query {
  /** A value of the select list, and its name unless it has one. */
  public record Item(String value, @Nullable String alias) {}

  /** Of values that have their names already. */
  public static Select of(List<String> values) {
    return new Select(
        values.stream().map(value -> new Item(value, null)).toList(),
        List.of(),
        List.of(),
        List.of());
  }

  /** Of values that are to be named by position. */
  public static Select columns(List<String> values) {
    return new Select(
        Util.range(values.size()).stream()
            .map(i -> new Item(values.get(i), Sql.column(i)))
            .toList(),
        List.of(),
        List.of(),
        List.of());
  }

  public static Select all(From from) {
    return of(List.of("*")).from(List.of(from));
  }

  public Select and(String value, String alias) {
    return new Select(Sql.concat(items, List.of(new Item(value, alias))), from, where, groupBy);
  }

  public Select from(List<From> more) {
    return new Select(items, Sql.concat(from, more), where, groupBy);
  }

  public Select from(From more) {
    return from(List.of(more));
  }

  public Select where(List<Condition> more) {
    return new Select(items, from, Sql.concat(where, more), groupBy);
  }

  public Select where(String test) {
    return where(Condition.scalars(List.of(test)));
  }

  public Select groupBy(List<String> keys) {
    return new Select(items, from, where, keys);
  }
}
