package dev.sunstone.frontend.text;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Keeps apart names that differ only in letter case, which DuckDB takes for one. In the engine,
 * each later twin has an invisible mark after its name, and SQL that spells it exactly is pointed
 * there.
 */
public final class CaseTwins {
  private static final String MARK = "\u2063";

  private CaseTwins() {}

  /** The names as the engine knows them. */
  public static List<String> apart(List<String> names) {
    Multiset<String> seen = HashMultiset.create();
    List<String> result = new ArrayList<>();
    for (String name : names) {
      result.add(name + MARK.repeat(seen.add(name.toLowerCase(Locale.ROOT), 1)));
    }
    return result;
  }

  /** The name as the user knows it. */
  public static String plain(String name) {
    return name.replace(MARK, "");
  }

  public static String pointAtTwins(String sql, List<String> engineNames) {
    return pointAtTwins(sql, engineNames, Token::name);
  }

  /** Takes what the database would make of each name. */
  static String pointAtTwins(
      String sql, List<String> engineNames, Function<Token, String> meaning) {
    Map<String, String> twins = new HashMap<>();
    engineNames.stream()
        .filter(n -> n.endsWith(MARK))
        .forEach(n -> twins.put(plain(n), Sql.name(n)));
    return twins.isEmpty()
        ? sql
        : Tokens.rewrite(
            sql, t -> t.isName() ? twins.getOrDefault(meaning.apply(t), t.text()) : t.text());
  }

  /** The columns under the names that the user knows. */
  public static List<Column> plain(List<Column> columns) {
    return columns.stream().map(column -> new Column(plain(column.name()), column.type())).toList();
  }
}
