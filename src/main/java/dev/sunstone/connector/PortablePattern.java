package dev.sunstone.connector;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Respells an RE2 pattern for other libraries, which read flags, classes and anchors in their own
 * ways. None of those is left: each atom becomes the list of its characters.
 */
public final class PortablePattern {
  /** The lowest limit of any engine. RE2's is 1,000. */
  private static final int MOST_REPEATS = 255;

  private static final Pattern PART =
      Pattern.compile(
          """
            \\(\\?(?<flags>[imsU-]*+)(?<scope>[:)])
          | (?<open>\\((?:\\?P?<[^>]*+>)?)
          | (?:(?<repeat>[*+?])|\\{(?<least>0|[1-9]\\d*+)(?<comma>,(?<most>0|[1-9]\\d*+)?)?\\})\\??
          | \\\\Q(?<quoted>.*?)(?:\\\\E|\\z)
          | \\[\\^?+\\]?+(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*+\\]
          | \\\\(?:[pPx]\\{[^}]*+\\}|[pP].|x..|[0-7]{1,3}|.)
          | .
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private final Syntax syntax;
  private final StringBuilder result = new StringBuilder();
  private final Deque<Group> groups = new ArrayDeque<>();
  private String flags = "";
  private int operandStart;

  /** How a library writes a code point, and the end of the text. */
  public record Syntax(String codePoint, String end) {}

  private record Group(int start, String outerFlags) {}

  private PortablePattern(Syntax syntax) {
    this.syntax = syntax;
  }

  /** A pattern that must match the whole text. One that is not RE2's is left to the engine. */
  public static String whole(String pattern, Syntax syntax) {
    String body =
        CharacterSets.isValid(pattern) ? new PortablePattern(syntax).respell(pattern) : pattern;
    return "\\A(?:" + body + ")" + syntax.end;
  }

  private String respell(String pattern) {
    for (Matcher part = PART.matcher(pattern); part.find(); ) {
      if (part.group("flags") != null || part.group("open") != null) {
        open(part);
      } else if (part.group().equals(")")) {
        Group closed = groups.pop();
        flags = closed.outerFlags;
        operandStart = closed.start;
        result.append(')');
      } else if (part.group().equals("|")) {
        result.append('|');
      } else if (part.group("repeat") != null || part.group("least") != null) {
        repeat(part);
      } else if (part.group("quoted") != null) {
        part.group("quoted").codePoints().forEach(point -> add(literal(point)));
      } else {
        add(anchor(part.group()).orElseGet(() -> atom(part.group())));
      }
    }
    return result.toString();
  }

  private void open(Matcher part) {
    if (!")".equals(part.group("scope"))) {
      groups.push(new Group(result.length(), flags));
      result.append("(?:");
    }
    String given = Objects.toString(part.group("flags"), "");
    flags =
        CharMatcher.anyOf(StringUtils.substringAfter(given, "-"))
            .removeFrom(flags + StringUtils.substringBefore(given, "-"));
  }

  /** Whether a repeat is greedy makes no difference to a whole match. */
  private void repeat(Matcher part) {
    String operand = result.substring(operandStart);
    result.setLength(operandStart);
    if (part.group("repeat") != null) {
      result.append("(?:").append(operand).append(part.group("repeat")).append(')');
      return;
    }
    int least = Integer.parseInt(part.group("least"));
    int most = part.group("most") == null ? least : Integer.parseInt(part.group("most"));
    result.append("(?:");
    for (int done = 0; done < most; done += MOST_REPEATS) {
      int fewest = Ints.constrainToRange(least - done, 0, MOST_REPEATS);
      result.append("%s{%s,%s}".formatted(operand, fewest, Math.min(most - done, MOST_REPEATS)));
    }
    result.append(part.group("comma") != null && part.group("most") == null ? operand + "*)" : ")");
  }

  private void add(String operand) {
    operandStart = result.length();
    result.append(operand);
  }

  private Optional<String> anchor(String part) {
    String word = "[0-9A-Z_a-z]";
    String notNewline = "[^" + syntax.codePoint.formatted((int) '\n') + "]";
    return Optional.ofNullable(
            switch (part) {
              case "^" -> flags.contains("m") ? "(?<!" + notNewline + ")" : "\\A";
              case "$" -> flags.contains("m") ? "(?!" + notNewline + ")" : syntax.end;
              case "\\A" -> "\\A";
              case "\\z" -> syntax.end;
              case "\\b" -> "(?<=%1$s)(?!%1$s)|(?<!%1$s)(?=%1$s)".formatted(word);
              case "\\B" -> "(?<=%1$s)(?=%1$s)|(?<!%1$s)(?!%1$s)".formatted(word);
              default -> null;
            })
        .map(anchor -> "(?:" + anchor + ")");
  }

  private String atom(String part) {
    return part.codePointCount(0, part.length()) == 1 && !part.equals(".")
        ? literal(part.codePointAt(0))
        : listed(part);
  }

  private String literal(int point) {
    return flags.contains("i")
        ? listed("\\Q" + Character.toString(point) + "\\E")
        : syntax.codePoint.formatted(point);
  }

  private String listed(String atom) {
    List<CharacterSets.Range> ranges = CharacterSets.of("(?" + flags + ":" + atom + ")");
    String span = syntax.codePoint + "-" + syntax.codePoint;
    // No library takes an empty class, so a pattern that cannot match stands for it.
    return ranges.isEmpty()
        ? "(?:\\A" + syntax.codePoint.formatted(1) + "\\A)"
        : ranges.stream()
            .map(range -> span.formatted(range.first(), range.last()))
            .collect(joining("", "[", "]"));
  }
}
