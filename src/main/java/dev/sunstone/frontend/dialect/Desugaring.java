package dev.sunstone.frontend.dialect;

import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.ParsedSql;
import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Writes out in standard SQL what Calcite could not read. It asks the database for its own reading
 * of the SQL, and for the columns that a shorthand stands for.
 *
 * @param describe gives the names of a query's columns, unless the database refuses it
 */
public record Desugaring(Source source, Function<String, Optional<List<String>>> describe) {
  /** SQL for Calcite, and whether each operator in it has parentheses of its own. */
  public record Standard(String sql, boolean isParenthesised) {}

  public Standard of(String sql) {
    Dialect dialect = source.engine().dialect();
    String plain =
        arrays(
            dialect.has(Dialect.Capability.PIVOTS_AS_TEXT)
                ? new Pivots(this::columns).expand(sql)
                : sql);
    Optional<String> printed =
        source
            .engine()
            .reprint(Tokens.rewrite(plain, Desugaring::asName))
            .map(own -> Tokens.rewrite(own, this::asParameter))
            .map(own -> own.replace("ORDER BY COLUMNS(*)", "ORDER BY ALL"));
    return new Standard(
        new Stars(this::columns).expand(printed.orElse(plain)), printed.isPresent());
  }

  private List<String> columns(String query) {
    return describe
        .apply(query)
        .orElseThrow(
            () -> new Unplannable("the database does not say what a shorthand in it stands for"));
  }

  private static String asName(Token token) {
    return token.kind() == Token.Kind.PARAMETER
        ? Sql.name(ParsedSql.PARAMETER_MARK + token.name())
        : token.text();
  }

  private String asParameter(Token token) {
    return Optional.of(token.name())
        .filter(
            name ->
                token.kind() == Token.Kind.QUOTED_NAME && name.startsWith(ParsedSql.PARAMETER_MARK))
        .flatMap(name -> source.parameters().declaredName(name.substring(1)))
        .map(name -> ":" + name)
        .orElse(token.text());
  }

  /** {@code ARRAY(query)} is an aggregate, to which the query hands its order. */
  private String arrays(String sql) {
    Span all = Span.of(sql);
    for (int at = all.size() - 1; at >= 0; at--) {
      if (all.word(at).equals("array")
          && all.word(at + 1).equals("(")
          && all.word(at + 2).matches("select|with|from|values")) {
        return arrays(
            all.range(0, at).text()
                + " (SELECT coalesce(array_agg(sunstone_item), %s) FROM (%s) AS sunstone_items(sunstone_item)) "
                    .formatted(source.engine().dialect().emptyArray(), all.inside(at + 1).text())
                + all.after(all.closer(at + 1)).text());
      }
    }
    return sql;
  }
}
