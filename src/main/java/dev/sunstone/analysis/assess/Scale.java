package dev.sunstone.analysis.assess;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.Column;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** How people read a column's numbers. It changes the words for a figure, and never its value. */
public enum Scale {
  /** It has a size, so it can be 3% too low. */
  AMOUNT,
  RANK,
  /** An id or a year, which is written with no separators. */
  LABEL;

  /** Only its name tells that a column which is no key holds ids or years. */
  private static final Pattern LABEL_NAME =
      Pattern.compile(
          "(?i:(?!.*(per|by|this|last|prior|prev|previous|of|in|to)[_ ](year|yr)$)"
              + "(.*[_ ])?(id|key|no|nr|zip|zipcode|postcode|code|year|yr))|.*[a-z](Id|ID)");

  static Scale of(Shape shape, int column) {
    Column own = shape.columns().get(column);
    if (shape.ranks().contains(column)) {
      return RANK;
    }
    return !shape.isMeasured(column) || LABEL_NAME.matcher(own.name()).matches() ? LABEL : AMOUNT;
  }

  /** A value as it is. */
  public String inFull(BigDecimal value) {
    return this == AMOUNT
        ? Numbers.inFull(value)
        : this == RANK ? within(value.doubleValue(), 0) : Numbers.inFull(value).replace(",", "");
  }

  /** A value to the second digit of its doubt. Half a place or half an id would mean nothing. */
  public String within(double value, double doubt) {
    return switch (this) {
      case AMOUNT -> Numbers.within(value, doubt);
      case RANK -> Numbers.ordinal(value);
      case LABEL -> Long.toString(Math.round(value));
    };
  }
}
