package dev.sunstone.frontend.text;

import dev.sunstone.sql.Sql;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The small questions and respellings that SQL of any dialect allows with no parser. */
public final class SqlText {
  private SqlText() {}

  /** Every word and quoted name, in lower case. */
  public static Set<String> names(String sql) {
    return spelledNames(sql)
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The names that a parenthesis follows, in lower case and in their order. */
  public static Stream<String> called(String sql) {
    List<Token> tokens = Tokens.of(sql);
    return IntStream.range(1, tokens.size())
        .filter(i -> tokens.get(i).is("("))
        .mapToObj(i -> tokens.get(i - 1).name().toLowerCase(Locale.ROOT));
  }

  /** Whether it has a star that stands for columns, and not that of a product or of a count. */
  public static boolean hasStar(String sql) {
    Span all = Span.of(sql);
    return IntStream.range(0, all.size())
        .filter(at -> all.word(at).equals("*"))
        .anyMatch(
            at ->
                all.word(at + 1).matches(",|from|exclude|except|replace|rename")
                    || all.word(at - 1).equals("."));
  }

  /** Its tokens with one space between them, so that layout and comments make no difference. */
  public static String spaced(String sql) {
    return Tokens.of(sql).stream().map(Token::text).collect(Collectors.joining(" "));
  }

  /** Its string literals, with their quotes, and its parameters. */
  public static Stream<String> strings(String sql) {
    return Tokens.of(sql).stream()
        .filter(token -> token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.PARAMETER)
        .map(Token::text);
  }

  /** The SQL with double quotes around each name that has backquotes. */
  public static String withStandardQuotes(String sql) {
    return Tokens.rewrite(
        sql,
        token -> token.kind() == Token.Kind.QUOTED_NAME ? Sql.name(token.name()) : token.text());
  }

  /** The SQL with each token on the line where it was. */
  public static String withoutComments(String sql) {
    return withGaps(sql, gap -> " " + "\n".repeat(StringUtils.countMatches(gap, '\n')));
  }

  public static String onOneLine(String sql) {
    return withGaps(sql, gap -> " ");
  }

  private static String withGaps(String sql, UnaryOperator<String> replacement) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Token token : Tokens.of(sql)) {
      if (token.start() > copied) {
        result.append(replacement.apply(sql.substring(copied, token.start())));
      }
      result.append(token.text());
      copied = token.end();
    }
    return result.toString();
  }

  /** The SELECT of a CREATE VIEW statement. */
  public static String afterFirstAs(String sql) {
    Span all = Span.of(sql);
    int as = all.find("as");
    return as < all.size() ? sql.substring(all.tokens().get(as).end()) : sql;
  }

  /** The line, counted from 1, that holds this offset. */
  public static int line(String sql, int offset) {
    return 1 + (int) sql.chars().limit(offset).filter(c -> c == '\n').count();
  }

  /** Every word and quoted name as it is spelled, without its quotes, and in its order. */
  public static Stream<String> spelledNames(String sql) {
    return Tokens.of(sql).stream().filter(Token::isName).map(Token::name);
  }

  /** The last part of a name such as {@code a.`b`}. */
  public static String lastPart(String name) {
    return Util.last(Tokens.of(name)).name();
  }

  /** The names of the parameters, without their colons. */
  public static Stream<String> parameters(String sql) {
    return Tokens.of(sql).stream()
        .filter(token -> token.kind() == Token.Kind.PARAMETER)
        .map(Token::name);
  }

  public static int placeholders(String sql) {
    return (int) Tokens.of(sql).stream().filter(token -> token.is("?")).count();
  }

  /** The SQL with its first placeholders replaced, as far as the values go. */
  public static String withPlaceholders(String sql, Iterator<String> values) {
    return Tokens.rewrite(
        sql, token -> token.is("?") && values.hasNext() ? values.next() : token.text());
  }

  /** The SQL with what {@code replacement} gives in place of each name that is not called. */
  public static String withNames(String sql, Function<String, Optional<String>> replacement) {
    return Tokens.rewrite(
        sql,
        token ->
            token.isName() && !sql.startsWith("(", token.end())
                ? replacement.apply(token.name()).orElse(token.text())
                : token.text());
  }

  /** The SQL with other names for some of those that stand before a dot. */
  public static String withQualifiers(String sql, Map<String, String> names) {
    return Tokens.rewrite(
        sql,
        token ->
            token.isName() && sql.startsWith(".", token.end())
                ? Optional.ofNullable(names.get(token.name())).map(Sql::name).orElse(token.text())
                : token.text());
  }
}
