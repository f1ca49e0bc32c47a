package dev.sunstone.frontend.text;

import dev.sunstone.problem.Names;
import dev.sunstone.sql.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Lets names match in any letter case, in a database that minds it.
 *
 * @param exactName the name that the database takes a word or a quoted name for
 * @param reserves whether a word cannot be a name without quotes
 */
public record LetterCase(
    BiFunction<String, Boolean, Optional<String>> exactName, Predicate<String> reserves) {
  /**
   * The SQL as it was written, unless the database refuses that and a name in it has another case.
   *
   * @param names those of the tables that it may read, and of their columns
   * @param accepts whether the database accepts a spelling
   */
  public String settle(String sql, List<String> names, Predicate<String> accepts) {
    String written = CaseTwins.pointAtTwins(sql, names, token -> meaning(token).orElse(""));
    String respelled = respell(written, names);
    return respelled.equals(written) || accepts.test(written) ? written : respelled;
  }

  private Optional<String> meaning(Token name) {
    return exactName.apply(name.name(), name.kind() == Token.Kind.QUOTED_NAME);
  }

  private String respell(String sql, List<String> names) {
    List<Token> tokens = Tokens.of(sql);
    Map<Token, String> edits = new HashMap<>();
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      List<Integer> matches =
          token.isName()
              ? meaning(token)
                  .filter(name -> !names.contains(name))
                  .map(name -> Names.matches(name, names))
                  .orElse(List.of())
              : List.of();
      if (!matches.isEmpty() && isName(tokens, at)) {
        edits.put(token, Sql.name(names.get(matches.get(0))));
      }
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }

  /** A column may be called as a keyword, a function, a type or a unit of time is. */
  private boolean isName(List<Token> tokens, int at) {
    String before = Tokens.lowerCase(tokens, at - 1);
    String after = Tokens.lowerCase(tokens, at + 1);
    if (tokens.get(at).kind() == Token.Kind.QUOTED_NAME || before.equals(".")) {
      return true;
    }
    return !reserves.test(tokens.get(at).text())
        && !after.equals("(")
        && !after.startsWith("'")
        && !before.equals("::")
        && !before.startsWith("'")
        && !(before.equals("as") && after.equals(")"));
  }
}
