package dev.sunstone.review;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells out the characters of a text that a person would not see, as in {@code DE[space]}. */
public final class Unseen {
  /** Between words, one space or a line break is in plain sight. */
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("(?<= ) |[\\p{Z}\\p{Cc}\\p{Cf}&&[^ \\r\\n]]");

  private static final Pattern AT_AN_END = Pattern.compile("(?s).");
  private static final Pattern MARK = Pattern.compile("\\[(space|tab|U\\+(\\p{XDigit}{4,5}))]");

  private Unseen() {}

  public static String marked(String text) {
    String words = text.strip();
    int start = text.length() - text.stripLeading().length();
    return marked(text.substring(0, start), AT_AN_END)
        + marked(words, BETWEEN_WORDS)
        + marked(text.substring(start + words.length()), AT_AN_END);
  }

  /** What a reviewer has typed in the place of a text's {@link #marked} form. */
  static String typedOver(String text, String typed) {
    if (typed.equals(text) || marked(text).equals(text)) {
      return typed;
    }
    return MARK.matcher(typed)
        .replaceAll(
            mark ->
                switch (mark.group(1)) {
                  case "space" -> " ";
                  case "tab" -> "\t";
                  default ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(mark.group(2), 16)));
                });
  }

  private static String marked(String text, Pattern hidden) {
    return hidden
        .matcher(text)
        .replaceAll(
            found ->
                switch (found.group()) {
                  case " " -> "[space]";
                  case "\t" -> "[tab]";
                  default -> "[U+%04X]".formatted(found.group().codePointAt(0));
                });
  }
}
