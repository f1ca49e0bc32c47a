package dev.sunstone.frontend.text;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/**
 * The calls in a product's SQL for which a copy has macros with the source's meaning. They cannot
 * shadow the engine's own, on which Sunstone's SQL relies. So {@code upper(x)} becomes {@code
 * source$upper(x)}, and a cast {@code source$cast_integer(x)}.
 *
 * @param unary the functions that have a macro of one argument
 * @param chained those of any number, which their macro takes two at a time. It starts from the
 *     unary one, if there is one.
 * @param casts for a type in lower case, the one word for it that has a macro
 */
public record StandIns(
    Set<String> unary, Set<String> chained, Function<String, Optional<String>> casts) {
  public static final StandIns NONE = new StandIns(Set.of(), Set.of(), type -> Optional.empty());

  private static final String CALL = "source$";
  private static final String CAST = CALL + "cast_";

  /** The SQL as the copy is to run it, with each token on its line. */
  public String in(String sql) {
    if (equals(NONE)) {
      return sql;
    }
    Span all = Span.of(sql);
    Map<Token, String> edits = new HashMap<>();
    for (int at = 0; at < all.size(); at++) {
      if (isCall(all, at)) {
        if (all.word(at).equals("cast")) {
          cast(all.tokens().get(at), all.inside(at + 1), edits);
        } else if (unary.contains(all.word(at)) || chained.contains(all.word(at))) {
          call(all, at, edits);
        }
      }
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }

  /** The SQL as the source is to run it, where it has a piece of a plan. */
  public static String undone(String sql) {
    Span all = Span.of(sql);
    Map<Token, String> edits = new HashMap<>();
    for (int at = 0; at < all.size(); at++) {
      String name = all.name(at).toLowerCase(Locale.ROOT);
      if (name.startsWith(CAST) && isCall(all, at)) {
        edits.put(all.tokens().get(at), "CAST");
        edits.put(
            all.tokens().get(all.closer(at + 1)), " AS " + name.substring(CAST.length()) + ")");
      } else if (name.startsWith(CALL) && isCall(all, at)) {
        edits.put(all.tokens().get(at), name.substring(CALL.length()));
      }
    }
    return Tokens.rewrite(sql, token -> edits.getOrDefault(token, token.text()));
  }

  /** A WITH entry's name and columns look like a call, until its own parenthesis. */
  private static boolean isCall(Span all, int at) {
    if (!all.word(at + 1).equals("(") || all.word(at - 1).equals(".")) {
      return false;
    }
    int end = all.closer(at + 1);
    return end < all.size() && !(all.word(end + 1).equals("as") && all.word(end + 2).equals("("));
  }

  private void cast(Token name, Span inside, Map<Token, String> edits) {
    int as = inside.find("as");
    if (as < inside.size()) {
      casts
          .apply(inside.after(as).text().toLowerCase(Locale.ROOT))
          .ifPresent(
              type -> {
                edits.put(name, CAST + type);
                Util.skip(inside.tokens(), as).forEach(token -> edits.put(token, ""));
              });
    }
  }

  private void call(Span all, int at, Map<Token, String> edits) {
    String name = all.word(at);
    Span inside = all.inside(at + 1);
    List<Span> arguments = inside.items();
    int calls = arguments.size() - (unary.contains(name) ? 0 : 1);
    if (calls < 1 || (arguments.size() > 1 && !chained.contains(name))) {
      return;
    }
    edits.put(all.tokens().get(at), (CALL + name + "(").repeat(calls - 1) + CALL + name);
    int comma = -1;
    for (int i = 1; i < arguments.size(); i++) {
      comma += arguments.get(i - 1).size() + 1;
      if (i > 1 || unary.contains(name)) {
        edits.put(inside.tokens().get(comma), "),");
      }
    }
  }
}
