package dev.sunstone.frontend.dialect;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.util.Util;

/**
 * Carries operators that Calcite's grammar lacks past it. In PostgreSQL, those on JSON, arrays and
 * ranges rank with {@code ||}, so {@code a ->> b} is parsed as {@code a || mark || b}. Between
 * parentheses of its own, any operator can go that way. AT TIME ZONE ranks above a sum, as * does.
 */
public final class OtherOperators {
  /** Ends the operator that stands for a named argument. It has no left operand. */
  static final String NAMED = " :=";

  private static final String MARK = "$operator ";
  private static final Pattern OPERATOR =
      Pattern.compile("->>?|#>>?|@>|<@|&&|\\?[|&]?|@[@?]|!?~~\\*");

  private static final Pattern OF_ANY_RANK =
      Pattern.compile(OPERATOR + "|\\^@?|\\*\\*|[&|]|<<|>>|~~~|<[-=]>");

  private OtherOperators() {}

  public static String forCalcite(String sql, Dialect dialect, boolean isParenthesised) {
    List<Token> tokens = Tokens.of(sql);
    Map<Token, String> edits = new HashMap<>();
    for (int first = 0, end; first < tokens.size(); first = end) {
      end = Tokens.operatorEnd(tokens, first);
      String operator = sql.substring(tokens.get(first).start(), tokens.get(end - 1).end());
      if (Util.range(first, first + 3).stream()
          .map(at -> Tokens.lowerCase(tokens, at))
          .toList()
          .equals(List.of("at", "time", "zone"))) {
        end = first + 3;
        tokens.subList(first, end).forEach(token -> edits.put(token, ""));
        edits.put(tokens.get(first), " * " + Sql.name(MARK + "AT TIME ZONE") + " * ");
      } else if (isParenthesised
          && tokens.get(first).isName()
          && sql.startsWith(" := ", tokens.get(first).end())) {
        end = first + 3;
        tokens.subList(first, end).forEach(token -> edits.put(token, ""));
        edits.put(tokens.get(first), "0 || " + Sql.name(MARK + operator + NAMED) + " || ");
      } else if (isParenthesised
          ? OF_ANY_RANK.matcher(operator).matches()
          : dialect.has(Dialect.Capability.RANKS_OPERATORS_ALIKE)
              && OPERATOR.matcher(operator).matches()) {
        tokens.subList(first, end).forEach(token -> edits.put(token, ""));
        edits.put(tokens.get(first), " || " + Sql.name(MARK + operator) + " || ");
      }
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }

  /** The operator that a call stands for, if it is such a pair of {@code ||}. */
  static Optional<String> of(SqlCall call) {
    return call.getOperator().getName().matches("\\|\\||\\*")
            && call.operand(0) instanceof SqlCall left
            && left.getOperator().equals(call.getOperator())
            && left.operand(1) instanceof SqlIdentifier name
            && name.toString().startsWith(MARK)
        ? Optional.of(name.toString().substring(MARK.length()))
        : Optional.empty();
  }
}
