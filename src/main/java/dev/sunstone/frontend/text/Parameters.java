package dev.sunstone.frontend.text;

import dev.sunstone.problem.Names;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code :name} in a product's SQL. They are bound, never pasted in. */
public record Parameters(Map<String, Object> values) {
  public static final Parameters NONE = new Parameters(Map.of());

  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?");
  private static final Pattern DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d([T"
              + " ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(?<zone>Z|[+-]\\d\\d:\\d\\d)?)?");

  /** A number, boolean, date or timestamp where the text plainly is one, and else the text. */
  public static Object typed(String text) {
    if (NUMBER.matcher(text).matches()) {
      if (text.contains(".")) {
        return new BigDecimal(text);
      }
      return narrowest(Long.parseLong(text));
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.valueOf(text);
    }
    try {
      Matcher date = DATE.matcher(text);
      if (date.matches() && date.group("zone") != null) {
        // Every session runs in UTC.
        return OffsetDateTime.parse(text.replace(' ', 'T'))
            .withOffsetSameInstant(ZoneOffset.UTC)
            .toLocalDateTime();
      }
      if (date.matches()) {
        return text.contains(":")
            ? LocalDateTime.parse(text.replace(' ', 'T'))
            : LocalDate.parse(text);
      }
      return text;
    } catch (DateTimeParseException notInTheCalendar) {
      return text;
    }
  }

  /** DATE + BIGINT does not exist, so a small number has to be an INTEGER, as its literal is. */
  public static Object narrowest(long whole) {
    return whole == (int) whole ? (Object) (int) whole : (Object) whole;
  }

  /** These parameters with one set. A parameter whose default is text stays text. */
  public Parameters with(String name, String text) {
    Map<String, Object> all = new LinkedHashMap<>(values);
    String known = declaredName(name).orElse(name);
    all.put(known, all.get(known) instanceof String ? text : typed(text));
    return new Parameters(all);
  }

  public Optional<String> declaredName(String name) {
    List<String> names = List.copyOf(values.keySet());
    return Names.matches(name, names).stream().findFirst().map(names::get);
  }

  /** Refuses SQL that uses a parameter with no value. */
  public void requireValues(Text sql) {
    for (Token token : Tokens.of(sql.value())) {
      if (token.kind() == Token.Kind.PARAMETER && declaredName(token.name()).isEmpty()) {
        throw Problem.input(
            sql.placeOfLine(SqlText.line(sql.value(), token.start())),
            "the parameter `%s` has no value. Add it under `params`, or pass --param %s=VALUE.%s"
                .formatted(
                    token.text(),
                    token.name(),
                    values.isEmpty() ? "" : " " + Names.suggestion(token.name(), values.keySet())));
      }
    }
  }

  /** The SQL with each known parameter replaced by what {@code marker} gives for its name. */
  public String mark(String sql, UnaryOperator<String> marker) {
    if (values.isEmpty()) {
      return sql;
    }
    return Tokens.rewrite(
        sql,
        token ->
            token.kind() == Token.Kind.PARAMETER
                ? declaredName(token.name()).map(marker).orElse(token.text())
                : token.text());
  }
}
