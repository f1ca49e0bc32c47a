package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Keeps Calcite from grouping operators otherwise than DuckDB and PostgreSQL do. */
public final class Precedence {
  private static final Pattern TYPE_SUFFIX =
      Pattern.compile("precision|varying|with|without|time|zone");

  /** Words after which a parenthesis opens an operand, and is no function's. */
  private static final Set<String> KEYWORDS =
      Set.of(
          "select",
          "distinct",
          "all",
          "where",
          "and",
          "or",
          "not",
          "case",
          "when",
          "then",
          "else",
          "on",
          "by",
          "having",
          "qualify",
          "between",
          "like",
          "ilike",
          "from",
          "for",
          "in",
          "as",
          "is",
          "limit",
          "offset",
          "end");

  private final List<Token> tokens;

  private Precedence(String sql) {
    this.tokens = Tokens.of(sql);
  }

  /**
   * The SQL with each {@code x::type} as a CAST, since Calcite would cast all that stands to its
   * left.
   */
  public static String explicit(String sql) {
    Precedence text = new Precedence(sql);
    text.refuseMixedOperators();
    Map<Token, String> edits = new HashMap<>();
    Map<Integer, Integer> castEndingAt = new HashMap<>();
    for (int at = 0; at < text.tokens.size(); at++) {
      if (text.is(at, "::")) {
        Integer ofInnerCast = castEndingAt.get(at - 1);
        int first = ofInnerCast == null ? text.operandStart(at - 1) : ofInnerCast;
        int last = text.typeEnd(at + 1);
        castEndingAt.put(last, first);
        edits.compute(
            text.tokens.get(first),
            (token, edit) -> " CAST(" + Objects.toString(edit, token.text()));
        edits.put(text.tokens.get(at), " AS ");
        edits.put(text.tokens.get(last), text.tokens.get(last).text() + ")");
      }
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }

  /**
   * Calcite ranks {@code ||} and the bit operators among the arithmetic ones, and the databases
   * below them.
   */
  private void refuseMixedOperators() {
    Deque<Set<String>> seen = new ArrayDeque<>(List.of(new TreeSet<>()));
    for (int at = 0; at < tokens.size(); at++) {
      String word = word(at);
      boolean isDoubled = word.matches("[|<>]") && is(at + 1, word);
      if (word.equals("(") || word.equals("case")) {
        seen.push(new TreeSet<>());
      } else if ((word.equals(")") || word.equals("end")) && seen.size() > 1) {
        seen.pop();
      } else if (isDoubled || word.matches("[-+*/%&|]|//")) {
        seen.element().add(isDoubled ? word + word(++at) : word);
      } else if (word.matches("[,=<>]") || KEYWORDS.contains(word)) {
        seen.element().clear();
      }
      if (seen.element().size() > 1
          && seen.element().stream().anyMatch(operator -> operator.matches("[&|<>]+"))) {
        throw new Unplannable(
            "Calcite would group "
                + String.join(" and ", seen.element())
                + " otherwise than the database, for want of parentheses");
      }
    }
  }

  /** The first token of the operand that ends at {@code last}. */
  private int operandStart(int last) {
    int at = last;
    if (is(at, "end")) {
      return opener(at, "case", "end");
    }
    if (is(at, "]") && is(opener(at, "[", "]") - 1, "array")) {
      return opener(at, "[", "]") - 1;
    }
    if (is(at, ")")) {
      at = opener(at, "(", ")");
      if (word(at - 1).matches("over|filter|group")) {
        return operandStart(at - (is(at - 1, "group") ? 3 : 2));
      }
      if (at == 0 || !tokens.get(at - 1).isName() || KEYWORDS.contains(word(at - 1))) {
        return at;
      }
      at--;
    } else if (word(at - 1).matches("date|time|timestamp|interval") && word(at).startsWith("'")) {
      return at - 1;
    } else if (at < 0 || tokens.get(at).kind() == Token.Kind.SYMBOL || is(at - 1, "over")) {
      throw unclear();
    }
    while (is(at - 1, ".") && at >= 2 && tokens.get(at - 2).end() == tokens.get(at - 1).start()) {
      at -= 2;
    }
    return at;
  }

  private int opener(int closer, String open, String close) {
    int depth = 0;
    for (int at = closer; at >= 0; at--) {
      depth += (is(at, close) ? 1 : 0) - (is(at, open) ? 1 : 0);
      if (depth == 0) {
        return at;
      }
    }
    throw unclear();
  }

  private int typeEnd(int first) {
    int at = is(first + 1, ".") ? first + 2 : first;
    while (word(first).equals("interval")
        ? word(at + 1).matches("year|month|day|hour|minute|second|to")
        : TYPE_SUFFIX.matcher(word(at + 1)).matches()
            && word(first).matches("double|char(acter)?|time(stamp)?")) {
      at++;
    }
    if (is(at + 1, "(")) {
      while (at < tokens.size() && !is(at, ")")) {
        at++;
      }
    }
    while (is(at + 1, "[") && is(at + 2, "]")) {
      at += 2;
    }
    if (at >= tokens.size() || is(at + 1, "[")) {
      throw unclear();
    }
    return at;
  }

  private boolean is(int at, String text) {
    return word(at).equals(text);
  }

  private String word(int at) {
    return Tokens.lowerCase(tokens, at);
  }

  private static Unplannable unclear() {
    return new Unplannable("the plan cannot tell what a `::` applies to, which CAST would settle");
  }
}
