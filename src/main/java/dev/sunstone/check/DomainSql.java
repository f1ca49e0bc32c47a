package dev.sunstone.check;

import com.google.common.primitives.Doubles;
import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The SQL of a {@code domain} check, with its values converted to the column's type. */
public final class DomainSql {
  private final Engine engine;
  private final Dialect dialect;
  private final Column column;
  private final Check.Domain rule;
  private final String cell;
  private final String asText;
  private boolean isPortable;

  DomainSql(Engine engine, Table table, int position, Check.Domain rule) {
    this(
        engine,
        table,
        table.columns().get(position),
        Sql.name(table.columns().get(position).name()),
        table.asText(position),
        rule);
  }

  /** For any value of a row, given as SQL and as the text that a pattern is to match. */
  DomainSql(
      Engine engine, Table table, Column column, String cell, String asText, Check.Domain rule) {
    this.engine = engine;
    this.dialect = engine.dialect();
    this.column = column;
    this.asText = asText;
    this.isPortable =
        table.hasDateLiterals() || column.type().isNumeric() || column.type().isText();
    this.rule = rule;
    this.cell = cell;
  }

  /**
   * Whether the cell is outside the domain. Patterns and NaN are tested in the engine, because no
   * two databases spell them alike.
   *
   * @param inSource has the source test a condition, and gives its verdict
   */
  String fails(UnaryOperator<String> inSource) {
    List<String> outside = new ArrayList<>();
    if (rule.values() != null) {
      List<String> values = rule.values().stream().map(this::literal).distinct().sorted().toList();
      outside.add(
          values.isEmpty() ? cell + " IS NOT NULL" : cell + " NOT IN (" + Sql.list(values) + ")");
    }
    Optional<String> min = Optional.ofNullable(rule.min()).map(this::bound);
    Optional<String> max = Optional.ofNullable(rule.max()).map(this::bound);
    boolean isClock =
        Stream.of(rule.min(), rule.max()).anyMatch(bound -> bound != null && isClock(bound));
    isPortable &= !isClock;
    String ordered = isClock ? clock(cell) : cell;
    min.ifPresent(bound -> outside.add(ordered + " < " + bound));
    max.ifPresent(bound -> outside.add(ordered + " > " + bound));
    if (rule.min() != null && max.isPresent() && isAbove(min.orElseThrow(), max.get())) {
      throw Problem.input(
          rule.min().place(), "`min` is above `max`, so every cell would fail. Swap them.");
    }
    List<String> reasons = new ArrayList<>();
    if (!outside.isEmpty()) {
      reasons.add(isPortable ? inSource.apply(Sql.or(outside)) : Sql.or(outside));
    }
    if (dialect.mayBeNan(column.type()) && (min.isPresent() || max.isPresent())) {
      reasons.add(dialect.isNan(cell));
    }
    if (rule.pattern() != null) {
      reasons.add("NOT " + dialect.matchesWhole(asText, pattern(rule.pattern())));
    }
    return Sql.or(reasons);
  }

  /** The check as a condition on the column's name, for the engine. */
  public static String condition(Engine engine, Table table, int position, Check.Domain rule) {
    return "NOT " + new DomainSql(engine, table, position, rule).fails(UnaryOperator.identity());
  }

  /** Each of the `values`, and its SQL. */
  Map<String, String> literals() {
    Map<String, String> literals = new LinkedHashMap<>();
    Objects.requireNonNullElse(rule.values(), List.<Text>of())
        .forEach(value -> literals.put(value.value(), literal(value)));
    return literals;
  }

  private boolean isAbove(String literal, String other) {
    Double number = Doubles.tryParse(literal);
    Double otherNumber = Doubles.tryParse(other);
    return (number != null && otherNumber != null)
        ? number > otherNumber
        : engine.exists("SELECT 1 WHERE " + literal + " > " + other);
  }

  private String pattern(Text pattern) {
    try {
      engine.exists("SELECT 1 WHERE " + dialect.matchesWhole(dialect.text("''"), pattern.value()));
      return pattern.value();
    } catch (Problem invalid) {
      invalid.rethrowIfOfSource();
      throw Problem.input(
          pattern.place(),
          "the engine does not take this regular expression ("
              + invalid.getMessage()
              + "). Write it in RE2.");
    }
  }

  private String bound(Text bound) {
    if (column.type().isText() && Parameters.typed(bound.value()) instanceof Number) {
      throw Problem.input(
          bound.place(),
          "column %s is text, in which 9 is above 10, so it cannot have a numeric bound. Give it a numeric type under `types`, or use `pattern`."
              .formatted(column.name()));
    }
    return isClock(bound) ? clock(literal(bound)) : literal(bound);
  }

  private boolean isClock(Text bound) {
    return column.type().isText() && bound.value().matches("\\d\\d?:\\d\\d(:\\d\\d)?");
  }

  /**
   * As text, 9:30 is after 17:00. With its hour padded, and seconds, a time of day sorts rightly.
   */
  private static String clock(String text) {
    return "(CASE WHEN %1$s LIKE '_:%%' THEN '0' ELSE '' END || %1$s || CASE WHEN %1$s LIKE '%%:%%:%%' THEN '' ELSE ':00' END)"
        .formatted(text);
  }

  private String literal(Text text) {
    ColumnType type = column.type();
    if (type.isText() || type.sql().startsWith("ENUM(")) {
      // Some databases take a backslash for an escape.
      isPortable &= !text.value().contains("\\");
      return dialect.string(text.value());
    }
    String value = text.value().strip();
    if (type.isNumeric()
        && !type.isSingle()
        && value.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d\\d?)?")) {
      String digits = new BigDecimal(value).stripTrailingZeros().toPlainString();
      // The exponent makes it a double, rounded as the cells were.
      return type.isFloat() ? digits + "E0" : digits;
    }
    // Cut to its day, a moment would let in a date that lies before it.
    type = type.equals(ColumnType.DATE) && value.contains(":") ? ColumnType.TIMESTAMP : type;
    String converted = convert(text, type);
    return switch (type.sql()) {
      case "BOOLEAN" -> converted.toUpperCase(Locale.ROOT);
      case "DATE", "TIMESTAMP" -> type.sql() + " " + Sql.string(converted);
      default -> {
        isPortable = false;
        yield type.cast(dialect.string(converted));
      }
    };
  }

  private String convert(Text text, ColumnType type) {
    boolean temporal =
        type.family() == ColumnType.Family.DATE || type.family() == ColumnType.Family.TIMESTAMP;
    return tryCast(text.value(), type)
        .filter(converted -> !temporal || text.value().strip().matches("\\d{4}.*"))
        .orElseThrow(
            () ->
                Problem.input(
                    text.place(),
                    "`%s` is not a value of column %s, whose type is %s. Correct the value%s, or the type under `types`."
                        .formatted(
                            text,
                            column.name(),
                            type.sql(),
                            temporal ? " (as in 2026-01-31)" : "")));
  }

  private Optional<String> tryCast(String value, ColumnType type) {
    try {
      return engine.one(
          "SELECT " + dialect.text(type.cast(dialect.string(value))),
          row -> Optional.ofNullable(row.getString(1)));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return Optional.empty();
    }
  }
}
