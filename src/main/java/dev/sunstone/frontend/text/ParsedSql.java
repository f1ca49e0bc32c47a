package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/**
 * A query as Calcite's parser sees it.
 *
 * @param text what was parsed: the user's lines, respelled where Calcite would misread them
 */
public record ParsedSql(String text, SqlNode tree) {
  /** Calcite has no named parameters, so {@code :day} is parsed as the name {@code $day}. */
  public static final String PARAMETER_MARK = "$";

  private static final String OPERATOR_MARK = "$operator ";

  private static final int MOST_RESERVED_NAMES = 200;
  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(SqlConformanceEnum.LENIENT)
          .withQuoting(Quoting.DOUBLE_QUOTE)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(1024);

  /**
   * Parses a query.
   *
   * @param columns names, in lower case, that are to be quoted if Calcite reserves them
   */
  public static ParsedSql parse(String sql, Set<String> columns) throws SqlParseException {
    // Calcite's comments do not nest.
    String text = respell(SqlText.withStandardQuotes(SqlText.withoutComments(sql)));
    for (int attempt = 0; ; attempt++) {
      try {
        return new ParsedSql(text, SqlParser.create(text, CONFIG).parseQuery());
      } catch (SqlParseException e) {
        if (e.getPos() == null || attempt == MOST_RESERVED_NAMES) {
          throw e;
        }
        text = quoteNameNear(text, start(text, e.getPos()), columns).orElseThrow(() -> e);
      }
    }
  }

  /** A name that stands for an operator which Calcite's grammar lacks. */
  public static String mark(String operator) {
    return Sql.name(OPERATOR_MARK + operator);
  }

  /** The operator, if the node is such a name. */
  public static Optional<String> marked(SqlNode node) {
    return node instanceof SqlIdentifier name && name.names.get(0).startsWith(OPERATOR_MARK)
        ? Optional.of(name.names.get(0).substring(OPERATOR_MARK.length()))
        : Optional.empty();
  }

  public int start(SqlParserPos position) {
    return start(text, position);
  }

  private static int start(String text, SqlParserPos position) {
    return SqlParserUtil.lineColToIndex(text, position.getLineNum(), position.getColumnNum());
  }

  public int end(SqlParserPos position) {
    return SqlParserUtil.lineColToIndex(text, position.getEndLineNum(), position.getEndColumnNum())
        + 1;
  }

  private static String respell(String sql) {
    return Tokens.rewrite(
        sql,
        token -> {
          if (token.kind() == Token.Kind.PARAMETER) {
            return PARAMETER_MARK + token.name();
          }
          return switch (token.text()) {
            // Calcite would take it for a comment.
            case "//" -> "/ " + mark("//") + " /";
            case "==" -> "=";
            // This is how DuckDB and PostgreSQL print LIKE in a view's definition.
            case "~~" -> " LIKE ";
            case "!~~" -> " NOT LIKE ";
            default -> token.text();
          };
        });
  }

  /** The parser stumbles on a reserved word, or on the token before or after it. */
  private static Optional<String> quoteNameNear(String text, int offset, Set<String> columns) {
    List<Token> tokens = Tokens.of(text);
    int at = (int) tokens.stream().filter(token -> token.end() <= offset).count();
    return IntStream.of(at, at + 1, at - 1)
        .filter(i -> i > 0 && i < tokens.size() && isName(tokens, i, columns))
        .mapToObj(tokens::get)
        .findFirst()
        .map(
            name ->
                text.substring(0, name.start())
                    + Sql.name(name.text())
                    + text.substring(name.end()));
  }

  private static boolean isName(List<Token> tokens, int at, Set<String> columns) {
    Token token = tokens.get(at);
    boolean isCallOrLiteral =
        at + 1 < tokens.size()
            && (tokens.get(at + 1).is("(") || tokens.get(at + 1).kind() == Token.Kind.STRING);
    return token.kind() == Token.Kind.WORD
        && !isCallOrLiteral
        && (columns.contains(token.text().toLowerCase(Locale.ROOT))
            || IntStream.range(1, tokens.size())
                .anyMatch(
                    i ->
                        tokens.get(i).name().equalsIgnoreCase(token.text())
                            && tokens.get(i - 1).is("as")));
  }
}
