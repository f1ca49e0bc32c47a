package dev.sunstone.connector;

import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Prints a query that a person is to read, and to run in a session of their own. It has the few
 * operations that all databases spell alike, and parentheses only where their nesting needs them.
 *
 * @param quote quotes a name
 * @param escapesByBackslash whether a backslash in a literal is an escape
 * @param momentOfText as {@link Vendor#momentOfText}
 */
public record ReadableDialect(
    UnaryOperator<String> quote, boolean escapesByBackslash, String momentOfText)
    implements Dialect {
  /** Before the second character of what dbt would take for the start of a template. */
  private static final Pattern JINJA = Pattern.compile("(?<=\\{)(?=[{%#])");

  @Override
  public String engineName() {
    return "the source";
  }

  @Override
  public String spelling(Op op, int operands, ColumnType type) {
    return switch (op) {
      case AND, EQUAL, GREATER, AT_MOST, IN, IS_NULL ->
          op.spelling().substring(1, op.spelling().length() - 1);
      case CASE -> "CASE" + "\n    %s".repeat(operands) + "\n  END";
      case CANONICAL -> momentOfText;
      default -> op.spelling();
    };
  }

  @Override
  public String name(String name) {
    return quote.apply(name);
  }

  @Override
  public String string(String value) {
    List<String> parts =
        Sql.map(
            List.of(JINJA.split(value, -1)),
            part -> Sql.string(escapesByBackslash ? part.replace("\\", "\\\\") : part));
    return parts.size() == 1 ? parts.get(0) : "concat(" + Sql.list(parts) + ")";
  }

  @Override
  public String wholePattern(String pattern) {
    return pattern;
  }

  @Override
  public String gap(boolean isIndented) {
    return isIndented ? "\n  " : "\n";
  }
}
