package dev.sunstone.frontend.text;

import java.util.List;
import java.util.function.UnaryOperator;

/** Finds the queries in parentheses of SQL in any dialect. */
public final class InnerQueries {
  private InnerQueries() {}

  /** The SQL with each outermost one replaced by what {@code rewrite} gives for it. */
  public static String replace(String sql, UnaryOperator<String> rewrite) {
    List<Token> tokens = Tokens.of(sql);
    // The names of a WITH clause mean something else outside it.
    if (Tokens.lowerCase(tokens, 0).equals("with")) {
      return sql;
    }
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int at = 0;
    while (at < tokens.size()) {
      int last =
          tokens.get(at).is("(") && ReadOnlySql.startsQuery(tokens, at + 1)
              ? Tokens.closer(tokens, at)
              : at;
      if (last > at && last < tokens.size()) {
        result.append(sql, copied, tokens.get(at).end());
        copied = tokens.get(last).start();
        result.append(rewrite.apply(sql.substring(tokens.get(at).end(), copied)));
      }
      at = last + 1;
    }
    return result.append(sql, copied, sql.length()).toString();
  }
}
