package dev.sunstone.frontend.text;

import com.google.common.primitives.Ints;
import dev.sunstone.problem.Names;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** A query's own ORDER BY, as far as it can be applied to the result's columns. */
public final class FinalOrder {
  private FinalOrder() {}

  /** One item of the list. Its column is absent if the result does not show it. */
  public record Key(OptionalInt column, boolean isDescending, boolean nullsFirst) {}

  public static List<Key> of(String sql, List<String> columns) {
    List<Token> tokens = unwrapped(Tokens.of(sql));
    List<List<String>> selected = list(tokens, "select", "from|where|union|intersect|except|order");
    return list(tokens, "order", "limit|offset|fetch").stream()
        .map(item -> key(item, selected, columns))
        .toList();
  }

  private static Key key(List<String> item, List<List<String>> selected, List<String> columns) {
    List<String> words = new ArrayList<>(item);
    Set<String> modifiers = new HashSet<>();
    while (words.size() > 1 && Util.last(words).matches("asc|desc|nulls|first|last")) {
      modifiers.add(words.remove(words.size() - 1));
    }
    return new Key(
        column(words, selected, columns), modifiers.contains("desc"), modifiers.contains("first"));
  }

  /** A qualified name may be another table's column than the one of that name which is shown. */
  private static OptionalInt column(
      List<String> words, List<List<String>> selected, List<String> columns) {
    Integer ordinal = words.size() == 1 ? Ints.tryParse(words.get(0)) : null;
    List<Integer> named = words.size() == 1 ? Names.matches(words.get(0), columns) : List.of();
    if (ordinal != null || named.size() == 1) {
      return IntStream.of(ordinal == null ? named.get(0) : ordinal - 1)
          .filter(i -> i >= 0 && i < columns.size())
          .findFirst();
    }
    if (selected.size() != columns.size()) {
      List<Integer> starred =
          words.size() == 3 && selected.equals(List.of(List.of("*")))
              ? Names.matches(words.get(2), columns)
              : List.of();
      return starred.size() == 1 ? OptionalInt.of(starred.get(0)) : OptionalInt.empty();
    }
    return IntStream.range(0, selected.size())
        .filter(
            i -> {
              List<String> item = selected.get(i);
              String alias = columns.get(i).toLowerCase(Locale.ROOT);
              // A selected name that needs no table's is that of only one column.
              return Stream.of(
                      words,
                      words.size() == 3 && words.get(1).equals(".") ? words.subList(2, 3) : words)
                  .anyMatch(
                      key ->
                          item.equals(key)
                              || item.equals(Sql.concat(key, alias))
                              || item.equals(Sql.concat(key, "as", alias)));
            })
        .findFirst();
  }

  /** The items of the first clause, outside any parentheses, that starts with a word. */
  private static List<List<String>> list(List<Token> tokens, String start, String ends) {
    List<List<String>> items = new ArrayList<>();
    int depth = 0;
    for (Token token : tokens) {
      boolean isOutside = depth == 0 && token.kind() != Token.Kind.QUOTED_NAME;
      String word =
          token.kind() == Token.Kind.STRING ? token.text() : token.name().toLowerCase(Locale.ROOT);
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
      if (isOutside && !items.isEmpty() && word.matches(ends + "|;")) {
        break;
      }
      if (isOutside && word.equals(items.isEmpty() ? start : ",")) {
        items.add(new ArrayList<>());
      } else if (!items.isEmpty()
          && !(isOutside && Util.last(items).isEmpty() && word.matches("by|distinct"))) {
        Util.last(items).add(word);
      }
    }
    return items;
  }

  private static List<Token> unwrapped(List<Token> tokens) {
    int depth = 0;
    for (int at = 0; at < tokens.size(); at++) {
      depth += tokens.get(at).is("(") ? 1 : tokens.get(at).is(")") ? -1 : 0;
      if (depth == 0) {
        return at > 0 && Util.skip(tokens, at + 1).stream().allMatch(token -> token.is(";"))
            ? unwrapped(tokens.subList(1, at))
            : tokens;
      }
    }
    return tokens;
  }
}
