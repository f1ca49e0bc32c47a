package dev.sunstone.frontend.text;

/** How a database wants each kind of word spelled. A default leaves it as it is. */
public interface Spelling {
  default String quotedName(String name, String written) {
    return written;
  }

  default String string(String written) {
    return written;
  }

  /** A keyword, a plain name or a sign. */
  default String other(String written) {
    return written;
  }

  default String apply(String sql) {
    return Tokens.rewrite(
        sql,
        token ->
            switch (token.kind()) {
              case QUOTED_NAME -> quotedName(token.name(), token.text());
              case STRING -> string(token.text());
              case WORD, SYMBOL -> other(token.text());
              case PARAMETER -> token.text();
            });
  }
}
