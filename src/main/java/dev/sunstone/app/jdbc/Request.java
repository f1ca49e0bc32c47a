package dev.sunstone.app.jdbc;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.frontend.text.ReadOnlySql;
import dev.sunstone.frontend.text.SqlText;
import dev.sunstone.problem.Place;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Output;
import dev.sunstone.product.Product;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** What a client's statement asks for, and the SELECT that it asks about. */
record Request(Kind kind, String select) {
  private static final Pattern EXPLAIN =
      Pattern.compile("(?is)\\s*EXPLAIN\\s+(?:(ANALY[SZ]E)|PLAN\\s+FOR)?(.*)");
  private static final String MARK = "client_value_";

  /** The statements that there are. */
  enum Kind {
    ROWS,
    PLAN,
    COUNTED_PLAN,
    WARNINGS
  }

  static Request of(String sql) {
    String plain = SqlText.withoutComments(ReadOnlySql.limited(text(sql)).value());
    Matcher explain = EXPLAIN.matcher(plain);
    if (explain.matches()) {
      return new Request(
          explain.group(1) == null ? Kind.PLAN : Kind.COUNTED_PLAN, explain.group(2));
    }
    return new Request(
        plain.matches("(?i)\\s*SHOW\\s+WARNINGS[\\s;]*") ? Kind.WARNINGS : Kind.ROWS, plain);
  }

  int placeholders() {
    return SqlText.placeholders(select);
  }

  /**
   * The product with this SELECT for its port. Each placeholder becomes a parameter, so no value is
   * read as SQL.
   */
  Product against(Product product, List<@Nullable TypedValue> values) {
    Map<String, Object> parameters = new LinkedHashMap<>(product.parameters().values());
    Iterator<String> marks = values.stream().map(value -> mark(value, parameters)).iterator();
    String sql = SqlText.withPlaceholders(select, marks);
    return product.with(
        product.source(), new Parameters(parameters), List.of(Output.ofClient(text(sql))));
  }

  private String mark(@Nullable TypedValue value, Map<String, Object> parameters) {
    if (value == null) {
      throw Problem.input(
          text(select).place(), "a placeholder has no value. Set each one, with setNull for NULL.");
    }
    if (value.value == null) {
      return " NULL ";
    }
    String name = MARK + parameters.size();
    parameters.put(name, local(value));
    return " :" + name + " ";
  }

  private static Text text(String sql) {
    return new Text(sql, new Place("SQL", 1), true);
  }

  private static Object local(TypedValue typed) {
    if (typed.value instanceof LocalDate || typed.value instanceof LocalDateTime) {
      return typed.value;
    }
    if (typed.value instanceof Temporal moment && moment.isSupported(ChronoField.INSTANT_SECONDS)) {
      return LocalDateTime.ofInstant(Instant.from(moment), ZoneOffset.UTC);
    }
    return switch (typed.type) {
      case JAVA_SQL_DATE -> LocalDate.ofEpochDay(((Number) typed.value).longValue());
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE ->
          LocalDateTime.ofInstant(
              Instant.ofEpochMilli(((Number) typed.value).longValue()), ZoneOffset.UTC);
      case JAVA_SQL_TIME ->
          LocalTime.ofNanoOfDay(1_000_000 * ((Number) typed.value).longValue()).toString();
      case BYTE, SHORT, INTEGER, PRIMITIVE_BYTE, PRIMITIVE_SHORT, PRIMITIVE_INT ->
          ((Number) typed.value).intValue();
      case LONG, PRIMITIVE_LONG -> Parameters.narrowest(((Number) typed.value).longValue());
      case FLOAT, DOUBLE, PRIMITIVE_FLOAT, PRIMITIVE_DOUBLE ->
          Double.valueOf(typed.value.toString());
      case NUMBER -> new BigDecimal(typed.value.toString());
      case BOOLEAN, PRIMITIVE_BOOLEAN -> Boolean.valueOf(typed.value.toString());
      case STRING, CHARACTER -> typed.value.toString();
      default ->
          throw Problem.of(
              Problem.Kind.INPUT,
              "a parameter cannot be of type " + typed.type + ". Pass text, and cast it.",
              null);
    };
  }
}
