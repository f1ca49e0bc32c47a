package dev.sunstone.frontend.text;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Splits SQL of any dialect into tokens, for the questions that need no parser. */
public final class Tokens {
  // Possessive quantifiers keep a long literal from overflowing the stack.
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<skip> \\s++ | --[^\\n\\r]*+ )
          | (?<STRING> [eE]'(?:[^'\\\\]++|\\\\.|'')*+' | '(?:[^']++|'')*+'
                     | \\$(?<tag>(?:[a-zA-Z_]\\w*+)?)\\$.*?\\$\\k<tag>\\$ )
          | (?<NAME> "(?:[^"]++|"")*+" | `(?:[^`;]++|``)*+` )
          | (?<PARAMETER> (?<![\\p{L}\\p{N}_'"\\]:]):[\\p{L}_][\\p{L}\\p{N}_]*+ )
          | (?<WORD> [\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_$]*+ )
          | :: | // | == | !?~~(?![~*]) | .
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private static final int LONG_TEXT = 200;
  private static final int MOST_CACHED_CHARACTERS = 2_000_000;

  /** A port's SQL is asked about again for each port above it. */
  private static final LoadingCache<String, List<Token>> RECENT =
      CacheBuilder.newBuilder()
          .maximumWeight(MOST_CACHED_CHARACTERS)
          .<String, List<Token>>weigher((sql, tokens) -> sql.length())
          .concurrencyLevel(1)
          .softValues()
          .build(CacheLoader.from(sql -> List.copyOf(split(sql))));

  private Tokens() {}

  public static List<Token> of(String sql) {
    return sql.length() < LONG_TEXT ? split(sql) : RECENT.getUnchecked(sql);
  }

  private static List<Token> split(String sql) {
    List<Token> tokens = new ArrayList<>();
    Matcher match = TOKEN.matcher(sql).useTransparentBounds(true);
    BlockComments comments = new BlockComments(sql);
    for (int at = comments.skip(0);
        match.region(at, sql.length()).lookingAt();
        at = comments.skip(match.end())) {
      if (match.start("skip") < 0) {
        tokens.add(new Token(kind(match), match.group(), match.start(), match.end()));
      }
    }
    return tokens;
  }

  /** The text with each token replaced, and with comments and spaces as they were. */
  public static String rewrite(String sql, Function<Token, String> replacement) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Token token : of(sql)) {
      result.append(sql, copied, token.start()).append(replacement.apply(token));
      copied = token.end();
    }
    return result.append(sql, copied, sql.length()).toString();
  }

  /** The text of a token in lower case, or nothing past either end. */
  public static String lowerCase(List<Token> tokens, int at) {
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).text().toLowerCase(Locale.ROOT);
  }

  /** As {@link #lowerCase}, but nothing where the word can only be an alias or a column. */
  static String keyword(List<Token> tokens, int at) {
    String word = lowerCase(tokens, at);
    String before = lowerCase(tokens, at - 1);
    String earlier = lowerCase(tokens, at - 2);
    boolean isAlias =
        before.equals("as") && !word.equals("select") && !StringUtils.equalsAny(earlier, "as", ".");
    boolean isField = before.equals(".") && !isWholeNumber(earlier);
    boolean lacksBy =
        StringUtils.equalsAny(word, "group", "order") && !lowerCase(tokens, at + 1).equals("by");
    return (isAlias || isField || lacksBy) && !word.isEmpty() && tokens.get(at).isName()
        ? ""
        : word;
  }

  static boolean isWholeNumber(String word) {
    return word.matches("\\d[\\d_]*");
  }

  private static Token.Kind kind(Matcher match) {
    if (match.start("STRING") >= 0) {
      return Token.Kind.STRING;
    }
    if (match.start("NAME") >= 0) {
      return Token.Kind.QUOTED_NAME;
    }
    if (match.start("PARAMETER") >= 0) {
      return Token.Kind.PARAMETER;
    }
    return match.start("WORD") >= 0 ? Token.Kind.WORD : Token.Kind.SYMBOL;
  }

  /** The position of the bracket that closes the one at {@code open}, or else one past the end. */
  public static int closer(List<Token> tokens, int open) {
    int depth = 0;
    for (int at = open; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (token.kind() == Token.Kind.SYMBOL) {
        depth += "([{".contains(token.text()) ? 1 : ")]}".contains(token.text()) ? -1 : 0;
      }
      if (depth == 0) {
        return at;
      }
    }
    return tokens.size();
  }

  /** The position after the signs that make one operator with the token at {@code first}. */
  public static int operatorEnd(List<Token> tokens, int first) {
    int end = first + 1;
    while (end < tokens.size()
        && tokens.get(end).start() == tokens.get(end - 1).end()
        && isSign(tokens.get(end - 1))
        && isSign(tokens.get(end))) {
      end++;
    }
    return end;
  }

  private static boolean isSign(Token token) {
    return token.kind() == Token.Kind.SYMBOL && token.text().matches("[-+*/<>=~!@#%^&|?]+");
  }
}
