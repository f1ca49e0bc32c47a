package dev.sunstone.analysis.proof;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.plan.ValueType;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;

/** Says what a literal stands for beside a value of some type, where that is beyond doubt. */
final class Literals {
  private static final Pattern MOMENT =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)( \\d\\d:\\d\\d:\\d\\d)?");

  /** The digits that a float of four bytes, and one of eight, always keeps apart. */
  private static final int SINGLE_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  /** On either side of the point. An engine may read a longer literal as a float. */
  private static final int MOST_PLACES = 18;

  private Literals() {}

  static Optional<Term.Literal> beside(SqlLiteral literal, ValueType other) {
    ColumnType type = other.type();
    Optional<?> value =
        switch (type.family()) {
          case INTEGER, DECIMAL, FLOAT -> number(literal, type);
          case DATE, TIMESTAMP -> moment(literal, type);
          case TEXT -> text(literal).filter(text -> !text.contains("\\")).map(Sql::string);
          case BOOLEAN ->
              literal.getValue() instanceof Boolean truth
                  ? Optional.of(truth ? "TRUE" : "FALSE")
                  : Optional.empty();
          case OTHER -> Optional.empty();
        };
    return value.filter(any -> other.isPlain()).map(own -> new Term.Literal(other.domain(), own));
  }

  private static Optional<String> text(SqlLiteral literal) {
    return Optional.ofNullable(literal instanceof SqlCharStringLiteral ? literal.toValue() : null);
  }

  private static Optional<BigDecimal> number(SqlLiteral literal, ColumnType type) {
    return Optional.of(literal)
        .filter(own -> own instanceof SqlNumericLiteral number && number.isExact())
        .map(own -> own.getValueAs(BigDecimal.class))
        .filter(value -> Math.max(value.scale(), value.precision() - value.scale()) <= MOST_PLACES)
        .map(BigDecimal::stripTrailingZeros)
        .filter(value -> value.precision() <= (type.isSingle() ? SINGLE_DIGITS : DOUBLE_DIGITS));
  }

  /** A time of day may be cut off beside a date, so it counts only beside a timestamp. */
  private static Optional<LocalDateTime> moment(SqlLiteral literal, ColumnType type) {
    String tag = literal instanceof SqlUnknownLiteral typed ? typed.tag : "";
    Matcher moment =
        MOMENT.matcher(
            tag.matches("DATE|TIMESTAMP")
                ? String.valueOf(literal.getValue())
                : text(literal).orElse(""));
    if (!moment.matches()
        || (moment.group(2) != null
            && (type.family() == ColumnType.Family.DATE || tag.equals("DATE")))) {
      return Optional.empty();
    }
    return Parameters.typed(moment.group(1) + Objects.toString(moment.group(2), " 00:00:00"))
            instanceof LocalDateTime time
        ? Optional.of(time)
        : Optional.empty();
  }
}
