package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.catalog.Table;
import dev.sunstone.connector.Engine;
import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.problem.Problem;
import dev.sunstone.problem.Text;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Template;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** The test of a {@code domain} check, with its values converted to the column's type. */
public final class DomainSql {
  private static final Pattern ZONED =
      Pattern.compile("(\\d{4}-[-\\d]+)[T ](\\d+:[\\d:.]+) ?([+-][\\d:]+|[A-Z][\\w/+-]*)");

  private final Engine engine;
  private final Column column;
  private final Check.Domain rule;
  private final Expr cell;
  private final Expr asText;
  private boolean isPortable;

  DomainSql(Engine engine, Table table, int position, Check.Domain rule) {
    this(
        engine,
        table,
        table.columns().get(position),
        table.cell(position),
        table.asText(position),
        rule);
  }

  /** For any value of a row, with the text that a pattern is to match. */
  DomainSql(Engine engine, Table table, Column column, Expr cell, Expr asText, Check.Domain rule) {
    this.engine = engine;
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
  Expr fails(UnaryOperator<Expr> inSource) {
    List<Expr> outside = new ArrayList<>();
    if (rule.values() != null) {
      // Sorted, so that two checks which list the same values are equal.
      Exprs values =
          list(
              literals().values().stream()
                  .distinct()
                  .sorted(Comparator.comparing(Expr::toString))
                  .toList());
      outside.add(values.isEmpty() ? cell.isNotNull() : Op.NOT_IN.of(cell, Op.LIST.of(values)));
    }
    List<Text> bounds = Stream.of(rule.min(), rule.max()).filter(Objects::nonNull).toList();
    boolean isClock = bounds.stream().anyMatch(this::isClock);
    isPortable &= !isClock;
    Expr ordered = isClock ? clock(cell) : cell;
    Exprs limits = each(bounds, this::bound);
    if (rule.min() != null) {
      outside.add(ordered.lt(limits.get(0)));
    }
    if (rule.max() != null) {
      outside.add(ordered.gt(Util.last(limits)));
    }
    if (bounds.size() == 2 && areSwapped(bounds, limits)) {
      throw Problem.input(
          bounds.get(0).place(), "`min` is above `max`, so every cell would fail. Swap them.");
    }
    List<Expr> reasons = new ArrayList<>();
    if (!outside.isEmpty()) {
      reasons.add(isPortable ? inSource.apply(or(list(outside))) : or(list(outside)));
    }
    if (engine.dialect().mayBeNan(column.type()) && !bounds.isEmpty()) {
      reasons.add(Op.IS_NAN.of(cell));
    }
    if (rule.pattern() != null) {
      reasons.add(not(asText.matches(pattern(rule.pattern()))));
    }
    return or(list(reasons));
  }

  Expr holds() {
    return not(fails(UnaryOperator.identity()));
  }

  /** The check as a condition on the column's name, for the engine. */
  public static Expr condition(Engine engine, Table table, int position, Check.Domain rule) {
    return new DomainSql(engine, table, position, rule).holds();
  }

  /** Each of the `values`, and its literal. */
  Map<String, Expr> literals() {
    Map<String, Expr> literals = new LinkedHashMap<>();
    Objects.requireNonNullElse(rule.values(), List.<Text>of())
        .forEach(value -> literals.put(value.value(), literal(value)));
    return literals;
  }

  private boolean areSwapped(List<Text> bounds, Exprs limits) {
    return bounds.stream().allMatch(this::isPlainNumber)
        ? Double.parseDouble(bounds.get(0).value().strip())
            > Double.parseDouble(bounds.get(1).value().strip())
        : engine.exists(select(lit(1)).where(limits.get(0).gt(limits.get(1))));
  }

  /** Whether every database reads it as a value of the column, with no cast. */
  private boolean isPlainNumber(Text text) {
    return column.type().isNumeric()
        && !column.type().isSingle()
        && text.value().strip().matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d\\d?)?");
  }

  private String pattern(Text pattern) {
    try {
      engine.exists(select(lit(1)).where(lit("").asText().matches(pattern.value())));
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

  private Expr bound(Text bound) {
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
  private static Expr clock(Expr text) {
    return Op.CONCAT.of(
        when(Op.LIKE.of(text, lit("_:%")), lit("0"), lit("")),
        text,
        when(Op.LIKE.of(text, lit("%:%:%")), lit(""), lit(":00")));
  }

  private Expr literal(Text text) {
    ColumnType type = column.type();
    if (type.isText() || type.sql().startsWith("ENUM(")) {
      // Some databases take a backslash for an escape.
      isPortable &= !text.value().contains("\\");
      return lit(text.value());
    }
    String value = text.value().strip();
    if (isPlainNumber(text)) {
      BigDecimal number = new BigDecimal(value).stripTrailingZeros();
      // The exponent makes the user's number a double in any database, rounded as the cells were.
      return type.isFloat() ? user(Template.of(number.toPlainString() + "E0")) : lit(number);
    }
    // Cut to its day, a moment would let in a date that lies before it.
    type = type.equals(ColumnType.DATE) && value.contains(":") ? ColumnType.TIMESTAMP : type;
    String converted =
        convert(type.family() == ColumnType.Family.TIMESTAMP ? inUtc(text) : text, type);
    return switch (type.sql()) {
      case "BOOLEAN" -> lit(Boolean.parseBoolean(converted));
      case "DATE", "TIMESTAMP" -> Op.LITERAL.typed(type, lit(converted));
      default -> {
        isPortable = false;
        yield lit(converted).cast(type);
      }
    };
  }

  /** A cast to a type with no zone would drop the offset. Such a column's moments are in UTC. */
  private static Text inUtc(Text text) {
    Matcher zoned = ZONED.matcher(text.value().strip());
    if (!zoned.matches()) {
      return text;
    }
    try {
      LocalDateTime moment =
          LocalDateTime.parse(zoned.group(1) + "T" + zoned.group(2))
              .atZone(ZoneId.of(zoned.group(3)))
              .withZoneSameInstant(ZoneOffset.UTC)
              .toLocalDateTime();
      return text.withValue(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment).replace('T', ' '));
    } catch (DateTimeException e) {
      throw Problem.input(
          text.place(),
          "`" + text + "` is not a moment. Write it as in 2026-01-31T10:00:00+03:00.");
    }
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
          select(lit(value).cast(type).asText()), row -> Optional.ofNullable(row.getString(1)));
    } catch (Problem refused) {
      refused.rethrowIfOfSource();
      return Optional.empty();
    }
  }
}
