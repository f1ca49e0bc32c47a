package dev.sunstone.frontend.dialect;

import dev.sunstone.frontend.text.Span;
import dev.sunstone.frontend.text.Token;
import dev.sunstone.frontend.text.Tokens;
import java.util.HashMap;
import java.util.Map;

/** Replacements for some tokens of a text. The first one for a token holds. */
final class Edits {
  private final Span all;
  private final Map<Token, String> texts = new HashMap<>();

  Edits(Span all) {
    this.all = all;
  }

  void replace(int at, String text) {
    replace(at, at, text);
  }

  /** Puts one text in place of the tokens from {@code first} to {@code last}. */
  void replace(int first, int last, String text) {
    for (int at = first; at <= last; at++) {
      texts.putIfAbsent(all.tokens().get(at), at == first ? text : "");
    }
  }

  String apply() {
    return Tokens.rewrite(all.sql(), token -> texts.getOrDefault(token, token.text()));
  }
}
