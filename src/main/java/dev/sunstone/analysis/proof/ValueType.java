package dev.sunstone.analysis.proof;

import dev.sunstone.frontend.text.Parameters;
import dev.sunstone.sql.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type, as far as a proof may rely on it.
 *
 * @param isPlain whether its values lie in one total order that is the same in every column
 */
record ValueType(ColumnType type, boolean isPlain) {
  static final ValueType UNKNOWN = new ValueType(new ColumnType("unknown"), false);
  static final ValueType NULL = new ValueType(ColumnType.NULL, false);

  private static final Pattern NUMBER = Pattern.compile("\\(?(-?\\d{1,18}(?:\\.\\d{1,18})?)\\)?");
  private static final Pattern STRING = Pattern.compile("'(?:[^']++|'')*+'");
  private static final Pattern MOMENT =
      Pattern.compile("(DATE |TIMESTAMP )?'(\\d{4}-\\d\\d-\\d\\d)( \\d\\d:\\d\\d:\\d\\d)?'");

  /** The digits that a float of four bytes, and one of eight, always keeps apart. */
  private static final int SINGLE_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  static ValueType of(ColumnType type, boolean isCollated) {
    boolean isKnown = type.family() != ColumnType.Family.OTHER || type.sql().equals("UUID");
    return new ValueType(
        type, isKnown && !type.sql().equals("BPCHAR") && !(isCollated && type.isText()));
  }

  /** Types of one domain compare with no cast that could lose something. */
  String domain() {
    return type.family() == ColumnType.Family.INTEGER && !type.sql().equals("UHUGEINT")
        ? "INTEGER"
        : type.sql();
  }

  boolean isLike(ValueType other) {
    return !equals(UNKNOWN) && isPlain == other.isPlain && domain().equals(other.domain());
  }

  /**
   * Whether no function can tell equal values apart, as one can 0.0 from -0.0, and 1.0 from 1.00.
   */
  boolean isExact() {
    return isPlain && !type.isFloat() && !type.sql().equals("NUMERIC");
  }

  /** What a constant stands for beside a value of this type, where that is beyond doubt. */
  Optional<Term.Literal> literal(String sql) {
    Optional<?> value =
        switch (type.family()) {
          case INTEGER, DECIMAL, FLOAT -> number(sql);
          case DATE, TIMESTAMP -> moment(sql);
          case TEXT ->
              Optional.of(sql)
                  .filter(text -> STRING.matcher(text).matches() && !text.contains("\\"));
          case BOOLEAN -> Optional.of(sql).filter(word -> word.matches("TRUE|FALSE"));
          case OTHER -> Optional.empty();
        };
    return value.filter(known -> isPlain).map(known -> new Term.Literal(domain(), known));
  }

  private Optional<BigDecimal> number(String sql) {
    Matcher number = NUMBER.matcher(sql);
    return number.matches()
        ? Optional.of(new BigDecimal(number.group(1)).stripTrailingZeros())
            .filter(value -> value.precision() <= (type.isSingle() ? SINGLE_DIGITS : DOUBLE_DIGITS))
        : Optional.empty();
  }

  /** A time of day may be cut off beside a date, so it counts only beside a timestamp. */
  private Optional<LocalDateTime> moment(String sql) {
    Matcher moment = MOMENT.matcher(sql);
    if (!moment.matches()
        || (moment.group(3) != null
            && (type.family() == ColumnType.Family.DATE || "DATE ".equals(moment.group(1))))) {
      return Optional.empty();
    }
    return Parameters.typed(moment.group(2) + Objects.toString(moment.group(3), " 00:00:00"))
            instanceof LocalDateTime time
        ? Optional.of(time)
        : Optional.empty();
  }
}
