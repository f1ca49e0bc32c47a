package dev.sunstone.frontend.text;

/** A piece of SQL text, from {@code start} up to {@code end}. */
public record Token(Kind kind, String text, int start, int end) {
  /** What a token is. Comments and spaces are not tokens. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    PARAMETER,
    SYMBOL
  }

  public boolean is(String wordOrSymbol) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(wordOrSymbol);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** The name without its quotes, or a parameter's name without its colon. */
  public String name() {
    return switch (kind) {
      case QUOTED_NAME ->
          text.substring(1, text.length() - 1)
              .replace(text.substring(0, 1).repeat(2), text.substring(0, 1));
      case PARAMETER -> text.substring(1);
      default -> text;
    };
  }
}
