package dev.sunstone.plan;

import dev.sunstone.sql.ColumnType;

/**
 * The type of an attribute or an expression, and how far its comparisons can be relied on.
 *
 * @param isPlain whether its values lie in one total order that is the same in every column
 */
public record ValueType(ColumnType type, boolean isPlain) {
  public static final ValueType UNKNOWN = new ValueType(new ColumnType("unknown"), false);
  public static final ValueType NULL = new ValueType(ColumnType.NULL, false);

  static ValueType of(ColumnType type, boolean isCollated) {
    boolean isKnown = type.family() != ColumnType.Family.OTHER || type.sql().equals("UUID");
    return new ValueType(
        type, isKnown && !type.sql().equals("BPCHAR") && !(isCollated && type.isText()));
  }

  /** Types of one domain compare with no cast that could lose something. */
  public String domain() {
    return type.family() == ColumnType.Family.INTEGER && !type.sql().equals("UHUGEINT")
        ? "INTEGER"
        : type.sql();
  }

  public boolean isLike(ValueType other) {
    return !equals(UNKNOWN) && isPlain == other.isPlain && domain().equals(other.domain());
  }

  /**
   * Whether no function can tell equal values apart, as one can 0.0 from -0.0, and 1.0 from 1.00.
   */
  public boolean isExact() {
    return isPlain && !type.isFloat() && !type.sql().equals("NUMERIC");
  }
}
