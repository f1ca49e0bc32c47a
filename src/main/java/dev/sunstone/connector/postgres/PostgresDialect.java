package dev.sunstone.connector.postgres;

import static j2html.TagCreator.text;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.EngineFault;
import dev.sunstone.connector.PortablePattern;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.List;

/** The spellings of PostgreSQL 14 and later. */
enum PostgresDialect implements Dialect {
  POSTGRESQL;

  /** PostgreSQL hashes a BIGINT by 32 of its bits, and a NUMERIC without its sign. Text is safe. */
  @Override
  public String engineName() {
    return "PostgreSQL";
  }

  @Override
  public String hash(List<String> values) {
    return "(hashtextextended(CAST(ROW(%s) AS text) COLLATE \"C\", 0) & %s)"
        .formatted(Sql.list(values), (1L << 61) - 1);
  }

  @Override
  public String fiftyBits(String hash, String number) {
    return "(hashint8extended(%s, %s) & %s)".formatted(hash, number, (1L << 50) - 1);
  }

  @Override
  public String canonical(String value, ColumnType type) {
    return switch (type.family()) {
      case DECIMAL -> "trim_scale(" + value + ")";
      case FLOAT -> "(" + value + " + 0)";
      case TEXT -> text(value);
      default -> type.isCaseless() ? "lower(" + text(value) + ")" : value;
    };
  }

  @Override
  public String bitCount(String mask) {
    return "bit_count(" + Sql.cast(mask, "bit(64)") + ")";
  }

  @Override
  public String wholeDivision(String dividend, String divisor) {
    return "(" + ColumnType.BIGINT.cast(dividend) + " / " + ColumnType.BIGINT.cast(divisor) + ")";
  }

  @Override
  public String eachOf(String first, String last) {
    return "generate_series(" + first + ", " + last + ")";
  }

  /** A collation that ignores case takes no patterns. */
  @Override
  public String matchesWhole(String text, String pattern) {
    return "(%s COLLATE \"C\" ~ %s)"
        .formatted(
            text,
            string(PortablePattern.whole(pattern, new PortablePattern.Syntax("\\U%08X", "\\Z"))));
  }

  @Override
  public String firstGroup(String text, String pattern) {
    return "substring(" + text + " FROM " + string(pattern) + ")";
  }

  @Override
  public String real(String value) {
    return Sql.cast(value, "float8");
  }

  @Override
  public boolean mayBeNan(ColumnType type) {
    return type.isFloat() || type.family() == ColumnType.Family.DECIMAL;
  }

  @Override
  public String isNan(String number) {
    return "(" + number + " = 'NaN')";
  }

  /**
   * IS NOT DISTINCT FROM would compare every pair. Arrays hash, and their NULLs are equal. The
   * second test tells a NULL array from an empty one. Arrays need the very same type, so NULLIF
   * gives each value the one that its equality takes, such as text for a varchar.
   */
  @Override
  public String agree(String left, String right) {
    return "(ARRAY[NULLIF(%1$s, NULL)] = ARRAY[NULLIF(%2$s, NULL)] AND (%1$s IS NULL) = (%2$s IS NULL))"
        .formatted(left, right);
  }

  @Override
  public String nullLike(String column, String relation) {
    return "(SELECT " + column + " FROM " + relation + " WHERE FALSE)";
  }

  @Override
  public String anyValue(String value, ColumnType type) {
    return switch (type.family()) {
      case BOOLEAN -> "bool_or(" + value + ")";
      case OTHER -> mostFrequent(value);
      default -> "min(" + value + ")";
    };
  }

  /** No function raises an error, but a cast that cannot succeed does. */
  @Override
  public String singleValue(String value, String filter) {
    return "CASE WHEN CAST(CASE WHEN count(*)%2$s > 1 THEN %3$s END AS integer) IS NULL THEN %1$s%2$s END"
        .formatted(mostFrequent(value), filter, string(EngineFault.SEVERAL_ROWS));
  }

  @Override
  public int mostColumns() {
    return 1664;
  }

  @Override
  public boolean has(Capability capability) {
    return capability == Capability.GROUPS_BY_KEY
        || capability == Capability.RANKS_OPERATORS_ALIKE
        || capability == Capability.NAMES_COLUMN_BY_ALIAS;
  }

  /** Before version 16 there is no any_value, and this alone takes every type that sorts. */
  private static String mostFrequent(String value) {
    return "mode() WITHIN GROUP (ORDER BY " + value + ")";
  }
}
