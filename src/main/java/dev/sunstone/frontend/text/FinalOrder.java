package dev.sunstone.frontend.text;

import com.google.common.primitives.Ints;
import dev.sunstone.problem.Names;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** A query's own ORDER BY, as far as it can be applied to the result's columns. */
public final class FinalOrder {
  private FinalOrder() {}

  /** One item of the list. Its column is absent if the result does not show it. */
  public record Key(OptionalInt column, boolean isDescending, boolean nullsFirst) {}

  public static List<Key> of(String sql, List<String> columns) {
    Span query = Span.of(sql).until(";");
    while (query.word(0).equals("(") && query.closer(0) == query.size() - 1) {
      query = query.inside(0);
    }
    Span list = query.past("select").until("from|where|union|intersect|except|order");
    List<Span> items = (list.word(0).equals("distinct") ? list.after(0) : list).items();
    List<List<String>> selected = items.stream().map(FinalOrder::words).toList();
    return query.past("order").after(0).until("limit|offset|fetch").items().stream()
        .map(item -> key(words(item), selected, columns))
        .toList();
  }

  private static Key key(List<String> item, List<List<String>> selected, List<String> columns) {
    int end = item.size();
    while (end > 1
        && item.get(end - 1).matches("asc|desc|nulls|first|last")
        && !item.get(end - 2).equals(".")) {
      end--;
    }
    List<String> modifiers = Util.skip(item, end);
    return new Key(
        column(item.subList(0, end), selected, columns),
        modifiers.contains("desc"),
        modifiers.contains("first"));
  }

  /** A qualified name may be another table's column than the one of that name which is shown. */
  private static OptionalInt column(
      List<String> key, List<List<String>> selected, List<String> columns) {
    IntStream all = IntStream.range(0, columns.size());
    if (key.size() == 1 && StringUtils.isNumeric(key.get(0))) {
      return all.filter(i -> Objects.equals(Ints.tryParse(key.get(0)), i + 1)).findFirst();
    }
    List<String> plain = key.size() == 3 && key.get(1).equals(".") ? Util.skip(key, 2) : key;
    List<Integer> named = plain.size() == 1 ? Names.matches(plain.get(0), columns) : List.of();
    if (named.size() == 1 && (key.size() == 1 || selected.equals(List.of(List.of("*"))))) {
      return OptionalInt.of(named.get(0));
    }
    // A selected name that needs no table's is that of only one column.
    return all.filter(i -> selected.size() == columns.size())
        .filter(
            i ->
                Stream.of(key, plain)
                    .anyMatch(value -> shows(selected.get(i), value, columns.get(i))))
        .findFirst();
  }

  private static boolean shows(List<String> item, List<String> value, String column) {
    String alias = column.toLowerCase(Locale.ROOT);
    return List.of(value, Sql.concat(value, alias), Sql.concat(value, "as", alias)).contains(item);
  }

  private static List<String> words(Span item) {
    return Sql.map(
        item.tokens(),
        token -> token.isName() ? token.name().toLowerCase(Locale.ROOT) : token.text());
  }
}
