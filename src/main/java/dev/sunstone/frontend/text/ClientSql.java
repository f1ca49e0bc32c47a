package dev.sunstone.frontend.text;

import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Admits a JDBC client's SQL only if all that it can read are tables and ports. */
public final class ClientSql {
  private ClientSql() {}

  /** The SQL in a form that every engine splits into the same tokens as Sunstone does. */
  public static Text admit(Text query, Set<String> forbidden) {
    String sql =
        SqlText.withStandardQuotes(SqlText.withoutComments(ReadOnlySql.query(query).value()));
    List<Token> tokens = Tokens.of(sql);
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (mayHideTokens(token, Tokens.lowerCase(tokens, at + 1).startsWith("'"), sql)) {
        throw Problem.input(
            query.placeOfLine(SqlText.line(sql, token.start())),
            "a client's SQL takes only standard quotes, and no backslash before a quote. Rewrite `"
                + StringUtils.abbreviate(token.text(), 40)
                + "`.");
      }
      if (reachesOutside(tokens, at, forbidden)) {
        throw Problem.input(
            query.placeOfLine(SqlText.line(sql, token.start())),
            "a client may read only tables and ports, and cannot use `" + token.text() + "`.");
      }
    }
    return query.withValue(sql);
  }

  private static boolean mayHideTokens(Token token, boolean isContinued, String sql) {
    String text = token.text();
    if (token.kind() == Token.Kind.QUOTED_NAME) {
      return false;
    }
    if (token.kind() == Token.Kind.STRING) {
      return !text.startsWith("'") || isContinued || text.contains("\\'");
    }
    return text.contains("$")
        || text.equals("`")
        || sql.startsWith("/*", token.start())
        || (token.is("&")
            && sql.substring(token.end(), Math.min(sql.length(), token.end() + 1))
                .matches("['\"]"));
  }

  /**
   * PostgreSQL also calls a function that follows a dot. Spark runs a script that follows USING.
   */
  private static boolean reachesOutside(List<Token> tokens, int at, Set<String> forbidden) {
    Token token = tokens.get(at);
    // DuckDB takes a string for a table's name.
    String name = StringUtils.unwrap(token.name(), '\'').toLowerCase(Locale.ROOT);
    boolean isCalled =
        Tokens.lowerCase(tokens, at + 1).equals("(") || (at > 1 && tokens.get(at - 1).is("."));
    boolean runsScript =
        token.is("using") && !Tokens.lowerCase(tokens, at + 1).matches("\\(|sample|key|[<>]");
    boolean isCatalogue =
        name.equals("information_schema")
            || (forbidden.contains(name) && name.matches("(pg|duckdb|pragma)_.*"));
    return isCatalogue
        || (token.isName()
            && (runsScript || name.startsWith("$") || (isCalled && forbidden.contains(name))));
  }
}
