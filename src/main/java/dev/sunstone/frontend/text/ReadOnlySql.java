package dev.sunstone.frontend.text;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Admits only SQL that reads, and that stays inside the parentheses which Sunstone puts on it. */
public final class ReadOnlySql {
  private static final int MOST_CHARACTERS = 1_000_000;
  private static final int DEEPEST_NESTING = 100;
  private static final Set<String> QUERY_STARTS =
      Set.of("select", "with", "values", "from", "table", "pivot", "unpivot");

  private ReadOnlySql() {}

  /** One SELECT, without its closing semicolon. */
  public static Text query(Text sql) {
    List<Token> tokens = new ArrayList<>(tokens(sql));
    int end = sql.value().length();
    while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
      end = tokens.remove(tokens.size() - 1).start();
    }
    Token first =
        tokens.stream()
            .filter(token -> !token.is("("))
            .findFirst()
            .orElseThrow(() -> Problem.input(sql.place(), "the SQL is empty. Write one SELECT."));
    if (!QUERY_STARTS.contains(first.text().toLowerCase(Locale.ROOT))) {
      throw fault(
          sql,
          first,
          "Sunstone runs only a SELECT, but this starts with `%s`. Give only the query.");
    }
    return fragment(sql.withValue(sql.value().substring(0, end)));
  }

  /** A condition or a list of expressions. */
  public static Text fragment(Text sql) {
    List<Token> tokens = tokens(sql);
    Deque<Integer> open = new ArrayDeque<>();
    boolean startsStatement = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is(";")) {
        throw fault(sql, token, "`%s` starts a second statement. Give one SELECT only.");
      }
      if (writes(tokens, i, startsStatement)) {
        throw fault(sql, token, "`%s` would write, and Sunstone only reads. Give a plain SELECT.");
      }
      if (token.is("'") || token.is("\"")) {
        throw fault(sql, token, "the quote %s is never closed. Close it.");
      }
      startsStatement =
          opensWithEntry(tokens, token.is(")") && !open.isEmpty() ? open.element() : i);
      if (token.is("(")) {
        open.push(i);
      } else if (token.is(")") && open.poll() == null) {
        throw fault(sql, token, "`%s` closes nothing. Remove it.");
      }
      if (open.size() > DEEPEST_NESTING) {
        throw fault(sql, token, "`%s` nests deeper than " + DEEPEST_NESTING + " levels. Use WITH.");
      }
    }
    if (!open.isEmpty()) {
      throw fault(sql, tokens.get(open.pop()), "`%s` is never closed. Close it.");
    }
    return sql;
  }

  /**
   * DuckDB and PostgreSQL let a WITH clause write, so the first word does not settle it. But only
   * there can a statement start. Anywhere else these words are names.
   *
   * @param startsStatement whether the token opens or follows the body of a WITH entry
   */
  private static boolean writes(List<Token> tokens, int at, boolean startsStatement) {
    String word = Tokens.lowerCase(tokens, at);
    if (word.equals("into")) {
      boolean namesUnpivoted =
          Tokens.lowerCase(tokens, at + 1).equals("name")
              && Tokens.lowerCase(tokens, at + 3).matches("values?");
      boolean isName =
          Tokens.lowerCase(tokens, at - 1).equals("as")
              || (Tokens.lowerCase(tokens, at - 1).equals(".")
                  && !Tokens.lowerCase(tokens, at - 2).matches("\\d.*"));
      return !namesUnpivoted && !isName;
    }
    return startsStatement && word.matches("update|delete|truncate|copy");
  }

  private static boolean opensWithEntry(List<Token> tokens, int at) {
    return tokens.get(at).is("(") && Tokens.lowerCase(tokens, at - 1).matches("as|materialized");
  }

  static boolean startsQuery(List<Token> tokens, int at) {
    return QUERY_STARTS.contains(Tokens.lowerCase(tokens, at));
  }

  /** SQL that is short enough to be looked at. */
  public static Text limited(Text sql) {
    if (sql.value().length() > MOST_CHARACTERS) {
      throw Problem.input(
          sql.place(), "the SQL is over " + MOST_CHARACTERS + " characters long. Shorten it.");
    }
    return sql;
  }

  private static List<Token> tokens(Text sql) {
    return Tokens.of(limited(sql).value());
  }

  private static Problem fault(Text sql, Token token, String message) {
    return Problem.input(
        sql.placeOfLine(SqlText.line(sql.value(), token.start())),
        message.replace("%s", token.text()));
  }
}
