package dev.sunstone.connector.trino;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.PortablePattern;
import dev.sunstone.frontend.text.WithClause;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The spellings of Trino 434. */
enum TrinoDialect implements Dialect {
  TRINO;

  /** The only hash that takes every type. */
  private static final String HASH = "\"$operator$xx_hash_64\"";

  private static final int LONGEST_SEQUENCE = 10_000;

  @Override
  public String engineName() {
    return "Trino";
  }

  @Override
  public String spelling(Op op, int operands, ColumnType type) {
    boolean isBytes = type.sql().equals("VARBINARY");
    return switch (op) {
      case IS_TRUE -> "coalesce(%s, FALSE)";
      case IS_NOT_TRUE -> "(NOT coalesce(%s, FALSE))";
      case IS_FALSE -> "(NOT coalesce(%s, TRUE))";
      case IS_NOT_FALSE -> "coalesce(%s, TRUE)";
      // IS NOT DISTINCT FROM alone would compare every pair. Each IF gives its value the type of
      // both, and so the same hash, and the planner then folds it away.
      case AGREE ->
          "(coalesce(#(IF(TRUE, %1$s, %2$s)), 0) = coalesce(#(IF(TRUE, %2$s, %1$s)), 0) AND %1$s IS NOT DISTINCT FROM %2$s)"
              .replace("#", HASH);
      case IS_NAN -> "is_nan(%s)";
      case IS_FINITE -> "is_finite(%s)";
      case IS_FINITE_MOMENT -> "TRUE";
      case HASH -> operands == 0 ? "BIGINT '0'" : mixed(operands, 3);
      case FIFTY_BITS -> mixed(2, 14);
      case BIT_AND -> "bitwise_and(%s, %s)";
      case BIT_AND_NOT -> "bitwise_and(%s, bitwise_not(%s))";
      case BIT_COUNT -> "bit_count(%s, 64)";
      case BIT_OR -> "bitwise_or_agg(%s)";
      case STRING_AGG -> "nullif(array_join(array_agg(%s), %s), '')";
      case SHIFT_LEFT -> "bitwise_left_shift(%s, CAST(%s AS INTEGER))";
      case SHIFT_RIGHT -> "bitwise_right_shift_arithmetic(%s, CAST(%s AS INTEGER))";
      // Its own two functions give NULL if any operand is.
      case GREATEST -> "array_max(filter(ARRAY[%*], x -> x IS NOT NULL))";
      case LEAST -> "array_min(filter(ARRAY[%*], x -> x IS NOT NULL))";
      case MD5 -> "lower(to_hex(md5(to_utf8(%s))))";
      case BYTES -> "length(to_utf8(%s))";
      case TO_JSON -> "CAST(%s AS JSON)";
      case EPOCH_SECONDS -> "to_unixtime(%s)";
      case PLUS_DAYS -> "date_add('day', %2$s, %1$s)";
      case PLUS_SECONDS -> "date_add('second', %2$s, %1$s)";
      case PLUS_MICROSECONDS -> "date_add('millisecond', %2$s, %1$s)";
      case CALL_IGNORING_NULLS -> "%s(%s) IGNORE NULLS";
      case OR_NULL -> "TRY(%s)";
      case COMPARABLE -> isBytes ? "to_hex(%s)" : "json_format(CAST(%s AS JSON))";
      case RESTORED -> isBytes ? "from_hex(%s)" : "CAST(json_parse(%s) AS %t)";
      case SINGLE_VALUE -> op.spelling().replace("error(", "fail(");
      default -> op.spelling();
    };
  }

  /**
   * A row's hash is a weighted sum of weak hashes of its fields, to which 0 and NULL are the same.
   * So each value is hashed before, and the sum after.
   */
  private static String mixed(int values, int droppedBits) {
    return "bitwise_right_shift(%1$s(%1$s(ROW(%2$s))), %3$d)"
        .formatted(HASH, Sql.list(Collections.nCopies(values, HASH + "(%s)")), droppedBits);
  }

  @Override
  public String typeName(ColumnType type) {
    return type.equals(ColumnType.NULL) ? "VARCHAR" : type.sql();
  }

  @Override
  public String wholePattern(String pattern) {
    return PortablePattern.whole(pattern, new PortablePattern.Syntax("\\x{%X}", "\\z"));
  }

  /** One sequence has a limit, so a range is taken in blocks. */
  @Override
  public Optional<String> joinEachOf(String first, String last, String alias) {
    return Optional.of(
        (" CROSS JOIN UNNEST(flatten(transform(sequence(%1$s, greatest(%1$s, %2$s), %4$d), block ->"
                + " sequence(block, greatest(block, least(block + %4$d - 1, %2$s)))))) AS %3$s")
            .formatted(first, last, alias + "(" + alias + ")", LONGEST_SEQUENCE));
  }

  /** A sub-query would lose its order. */
  @Override
  public String with(List<String> items, String select) {
    return select.startsWith("SELECT ")
        ? WithClause.prepend(items, select)
        : Dialect.super.with(items, select);
  }

  /** A branch cannot have a WITH clause. */
  @Override
  public String branch(String select) {
    return (select.startsWith("SELECT ") ? "(" : "SELECT * FROM (") + select + ")";
  }

  @Override
  public String range(@Nullable Long limit, @Nullable Long offset) {
    return Dialect.super.range(null, offset) + Dialect.super.range(limit, null);
  }

  /** By default a query may have 150 stages, and each read, join or grouping can make one. */
  @Override
  public int mostSteps() {
    return 60;
  }
}
