package dev.sunstone.analysis.assess;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.ColumnType;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** How people read a column's numbers. It changes the words for a figure, and never its value. */
public enum Scale {
  /** It has a size, so it can be 3% too low. */
  AMOUNT,
  RANK,
  /** An id or a year, which is written with no separators. */
  LABEL;

  /** Only its name tells that a column which is no key holds ids. */
  private static final Pattern LABEL_NAME =
      Pattern.compile(
          "(?i:(.*[_ ])?(id|key|no|nr|zip|zipcode|postcode|code)|year|yr)|.*[a-z](Id|ID)");

  /** This fits revenue_last_year too, so the size of the numbers has a say. */
  private static final Pattern YEAR_NAME = Pattern.compile("(?i).*(year|yr).*");

  /** Takes the mean size of the column's true values, to which a NULL adds nothing. */
  static Scale of(Shape shape, int column, double meanSize) {
    String name = shape.columns().get(column).name();
    if (shape.ranks().contains(column)) {
      return RANK;
    }
    boolean isYear =
        YEAR_NAME.matcher(name).matches()
            && shape.columns().get(column).type().family() == ColumnType.Family.INTEGER
            && meanSize > 1500
            && meanSize < 2100;
    return !shape.isMeasured(column) || isYear || LABEL_NAME.matcher(name).matches()
        ? LABEL
        : AMOUNT;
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
