package dev.sunstone.connector.trino;

import dev.sunstone.connector.Dialect;
import dev.sunstone.connector.PortablePattern;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Op;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The spellings of Trino 434. */
enum TrinoDialect implements Dialect {
  TRINO;

  /** The only hash that takes every type. It gives a NULL inside a row a value of its own. */
  private static final String HASH_OF_ROW = "\"$operator$xx_hash_64\"(ROW(%s))";

  private static final int LONGEST_SEQUENCE = 10_000;

  @Override
  public String engineName() {
    return "Trino";
  }

  @Override
  public String spelling(Op op, int operands, ColumnType type) {
    return switch (op) {
      case IS_TRUE -> "coalesce(%s, FALSE)";
      case IS_NOT_TRUE -> "(NOT coalesce(%s, FALSE))";
      case IS_FALSE -> "(NOT coalesce(%s, TRUE))";
      case IS_NOT_FALSE -> "coalesce(%s, TRUE)";
      // IS NOT DISTINCT FROM alone would compare every pair. Equal values of two types may have two
      // hashes, so those are compared only for one type, which the planner settles.
      case AGREE ->
          "((typeof(IF(FALSE, %1$s)) <> typeof(IF(FALSE, %2$s)) OR "
              + (HASH_OF_ROW.formatted("%1$s") + " = " + HASH_OF_ROW.formatted("%2$s"))
              + ") AND %1$s IS NOT DISTINCT FROM %2$s)";
      case IS_NAN -> "is_nan(%s)";
      case IS_FINITE -> "is_finite(%s)";
      case IS_FINITE_MOMENT -> "TRUE";
      case HASH -> operands == 0 ? "BIGINT '0'" : mixed("%*", 3);
      case FIFTY_BITS -> mixed("%s, %s", 14);
      case BIT_AND -> "bitwise_and(%s, %s)";
      case BIT_AND_NOT -> "bitwise_and(%s, bitwise_not(%s))";
      case BIT_COUNT -> "bit_count(%s, 64)";
      case BIT_OR -> "bitwise_or_agg(%s)";
      case SHIFT_LEFT -> "bitwise_left_shift(%s, %s)";
      case SHIFT_RIGHT -> "bitwise_right_shift_arithmetic(%s, %s)";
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
      case COMPARABLE -> "json_format(CAST(%s AS JSON))";
      case RESTORED -> "CAST(json_parse(%s) AS %t)";
      case SINGLE_VALUE -> op.spelling().replace("error(", "fail(");
      default -> op.spelling();
    };
  }

  /** A row's hash is a weighted sum of its fields' hashes, so a second round mixes it. */
  private static String mixed(String values, int droppedBits) {
    return "bitwise_right_shift(from_big_endian_64(xxhash64(to_big_endian_64(%s))), %d)"
        .formatted(HASH_OF_ROW.formatted(values), droppedBits);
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
                + " sequence(block, greatest(block, least(block + %4$d - 1, %2$s)))))) AS %3$s(n)")
            .formatted(first, last, alias, LONGEST_SEQUENCE));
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
