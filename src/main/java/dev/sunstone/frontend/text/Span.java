package dev.sunstone.frontend.text;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** A run of the tokens of some SQL, to be taken apart at what stands outside any brackets. */
public record Span(String sql, List<Token> tokens) {
  public static Span of(String sql) {
    return new Span(sql, Tokens.of(sql));
  }

  public int size() {
    return tokens.size();
  }

  /** A token in lower case, or nothing past either end. */
  public String word(int at) {
    return Tokens.lowerCase(tokens, at);
  }

  /** As {@link #word}, but nothing for an alias or a column that is spelled as a keyword is. */
  public String keyword(int at) {
    return Tokens.keyword(tokens, at);
  }

  /** Whether this is the first position, or follows a parenthesis or a set operator. */
  boolean mayStartQuery(int at) {
    int before = at - 1;
    while (StringUtils.equalsAny(word(before), "all", "distinct", "by", "name")) {
      before--;
    }
    return at == 0
        || word(at - 1).equals("(")
        || StringUtils.equalsAny(keyword(before), "union", "intersect", "except", "minus");
  }

  /** The position of the last part of the name that starts here. A number's dot joins nothing. */
  int nameEnd(int first) {
    int last = first;
    while (word(last + 1).equals(".")
        && last + 2 < size()
        && tokens.get(last).isName()
        && !Tokens.isWholeNumber(word(first))) {
      last += 2;
    }
    return last;
  }

  public String name(int at) {
    return tokens.get(at).name();
  }

  public Span range(int from, int to) {
    return new Span(sql, tokens.subList(Math.min(from, to), to));
  }

  public Span after(int at) {
    return range(at + 1, size());
  }

  /** The position of the bracket that closes the one at {@code open}. */
  public int closer(int open) {
    return Tokens.closer(tokens, open);
  }

  /** What stands between the bracket at {@code open} and the one that closes it. */
  public Span inside(int open) {
    return range(open + 1, closer(open));
  }

  /** The first position outside any brackets whose keyword matches, or else the size. */
  public int find(String words) {
    int at = 0;
    while (at < size() && !keyword(at).matches(words)) {
      at = closer(at) + 1;
    }
    return Math.min(at, size());
  }

  /** All that comes before the first such word. */
  public Span until(String words) {
    return range(0, find(words));
  }

  /** All that comes after the first such word. */
  Span past(String words) {
    return after(find(words));
  }

  /** The items between its commas. */
  public List<Span> items() {
    List<Span> items = new ArrayList<>();
    for (Span rest = this; rest.size() > 0; rest = rest.after(rest.find(","))) {
      items.add(rest.until(","));
    }
    return items;
  }

  /** Its text, from its first token to its last. */
  public String text() {
    return tokens.isEmpty() ? "" : sql.substring(tokens.get(0).start(), Util.last(tokens).end());
  }
}
