package dev.sunstone.sql;

import com.google.common.base.Preconditions;

/**
 * The closed set of operations in generated SQL, each with the spelling that most engines share. A
 * dialect spells the others. In a spelling, {@code %s} is an operand, {@code %*} all of them, and
 * {@code %t} the call's type.
 */
public enum Op {
  AND(Gives.CONDITION, "(%*)", " AND "),
  OR(Gives.CONDITION, "(%*)", " OR "),
  NOT(Gives.CONDITION, "(NOT %s)"),
  EQUAL(Gives.CONDITION, "(%s = %s)"),
  UNEQUAL(Gives.CONDITION, "(%s <> %s)"),
  LESS(Gives.CONDITION, "(%s < %s)"),
  AT_MOST(Gives.CONDITION, "(%s <= %s)"),
  GREATER(Gives.CONDITION, "(%s > %s)"),
  AT_LEAST(Gives.CONDITION, "(%s >= %s)"),
  IS_NULL(Gives.CONDITION, "(%s IS NULL)"),
  IS_NOT_NULL(Gives.CONDITION, "(%s IS NOT NULL)"),
  IS_TRUE(Gives.CONDITION, "(%s IS TRUE)"),
  IS_NOT_TRUE(Gives.CONDITION, "(%s IS NOT TRUE)"),
  IS_FALSE(Gives.CONDITION, "(%s IS FALSE)"),
  IS_NOT_FALSE(Gives.CONDITION, "(%s IS NOT FALSE)"),
  IS_DISTINCT(Gives.CONDITION, "(%s IS DISTINCT FROM %s)"),
  IS_NOT_DISTINCT(Gives.CONDITION, "(%s IS NOT DISTINCT FROM %s)"),
  /** The same for two values of one type, in a form that a join can hash. */
  AGREE(Gives.CONDITION, "(%s IS NOT DISTINCT FROM %s)"),
  IN(Gives.CONDITION, "(%s IN %s)"),
  NOT_IN(Gives.CONDITION, "(%s NOT IN %s)"),
  EXISTS(Gives.CONDITION, "EXISTS %s"),
  LIKE(Gives.CONDITION, "(%s LIKE %s)"),
  MATCHES_WHOLE(Gives.CONDITION, "regexp_like(%s, %s)"),
  IS_NAN(Gives.CONDITION, "isnan(%s)"),
  IS_FINITE(Gives.CONDITION, "isfinite(%s)"),
  IS_FINITE_MOMENT(Gives.CONDITION, "isfinite(%s)"),

  PLUS(Gives.NUMBER, "(%*)", " + "),
  MINUS(Gives.NUMBER, "(%s - %s)"),
  TIMES(Gives.NUMBER, "(%s * %s)"),
  /** Engines differ on two whole numbers, so one operand must be a double or a decimal. */
  DIVIDE(Gives.NUMBER, "(%s / %s)"),
  WHOLE_DIVISION(Gives.NUMBER, "(CAST(%s AS BIGINT) / CAST(%s AS BIGINT))"),
  REMAINDER(Gives.NUMBER, "(%s %% %s)"),
  NEGATE(Gives.NUMBER, "(- %s)"),
  ABS(Gives.NUMBER, "abs(%s)"),
  SIGN(Gives.NUMBER, "sign(%s)"),
  FLOOR(Gives.NUMBER, "floor(%s)"),
  CEIL(Gives.NUMBER, "ceil(%s)"),
  ROUND(Gives.NUMBER, "round(%*)"),
  LN(Gives.NUMBER, "ln(%s)"),
  SQRT(Gives.NUMBER, "sqrt(%s)"),
  POWER(Gives.NUMBER, "power(%s, %s)"),

  /** A well-mixed, non-negative BIGINT below 2^61 that depends on the operands alone. */
  HASH(Gives.NUMBER, "hash(%*)"),
  /** Fifty well-mixed bits, from a hash and a small BIGINT. */
  FIFTY_BITS(Gives.NUMBER, "fifty_bits(%s, %s)"),
  BIT_AND(Gives.NUMBER, "(%s & %s)"),
  BIT_AND_NOT(Gives.NUMBER, "(%s & (~ %s))"),
  BIT_COUNT(Gives.NUMBER, "bit_count(%s)"),
  SHIFT_LEFT(Gives.NUMBER, "(%s << %s)"),
  SHIFT_RIGHT(Gives.NUMBER, "(%s >> %s)"),

  /** NULL if any operand is. */
  CONCAT(Gives.TEXT, "(%*)", " || "),
  LOWER(Gives.TEXT, "lower(%s)"),
  UPPER(Gives.TEXT, "upper(%s)"),
  TRIM(Gives.TEXT, "trim(%s)"),
  RTRIM(Gives.TEXT, "rtrim(%s)"),
  WITHOUT_LEADING_ZEROS(Gives.TEXT, "trim(LEADING '0' FROM %s)"),
  REPLACE(Gives.TEXT, "replace(%s, %s, %s)"),
  REPLACE_MATCH(Gives.TEXT, "regexp_replace(%s, %s, %s)"),
  SUBSTR(Gives.TEXT, "substr(%*)"),
  CHR(Gives.TEXT, "chr(%s)"),
  MD5(Gives.TEXT, "md5(%s)"),
  WITHOUT_ACCENTS(Gives.TEXT, "strip_accents(%s)"),
  /** The first group of a pattern that every engine reads alike. With no match, NULL or empty. */
  FIRST_GROUP(Gives.TEXT, "regexp_extract(%s, %s, 1)"),
  LENGTH(Gives.NUMBER, "length(%s)"),
  BYTES(Gives.NUMBER, "octet_length(%s)"),
  TO_JSON(Gives.ANY, "to_json(%s)"),

  EPOCH_SECONDS(Gives.NUMBER, "extract(epoch FROM %s)"),
  PLUS_DAYS(Gives.ANY, "(%s + CAST(%s AS INTEGER))"),
  PLUS_SECONDS(Gives.ANY, "(%s + %s * INTERVAL '1' SECOND)"),
  PLUS_MICROSECONDS(Gives.ANY, "(%s + %s * INTERVAL '1 microsecond')"),

  CAST(Gives.ANY, "CAST(%s AS %t)"),
  /** A string as a constant of the type, as in {@code DATE '2026-01-31'}. */
  LITERAL(Gives.ANY, "%t %s"),
  /** PostgreSQL has none. */
  TRY_CAST(Gives.ANY, "TRY_CAST(%s AS %t)"),
  /** NULL where the operand fails, if the engine can catch that. */
  OR_NULL(Gives.ANY, "%s"),
  /** The value in a form whose hash is the same for all values that equal it. */
  CANONICAL(Gives.ANY, "%s"),
  /** A value whose type has no equality, in one that has. */
  COMPARABLE(Gives.ANY, "CAST(%s AS VARCHAR)"),
  RESTORED(Gives.ANY, "CAST(%s AS %t)"),
  COALESCE(Gives.ANY, "coalesce(%*)"),
  NULL_IF(Gives.ANY, "nullif(%s, %s)"),
  /** It skips a NULL. */
  GREATEST(Gives.ANY, "greatest(%*)"),
  LEAST(Gives.ANY, "least(%*)"),
  /** Its operands are {@link #WHEN}s, and then perhaps an {@link #ELSE}. */
  CASE(Gives.ANY, "(CASE %* END)", " "),
  /** The same after a value, with which each {@link #WHEN} is compared. */
  CASE_OF(Gives.ANY, "(CASE %* END)", " "),
  ARRAY(Gives.ANY, "ARRAY[%*]"),
  /** It counts from 1. */
  ELEMENT(Gives.ANY, "(%s)[%s]"),
  /** As a whole item of a select list with no star, repeats the row for each number of a range. */
  EACH_OF(Gives.NUMBER, "generate_series(%s, %s)"),

  COUNT(Gives.AGGREGATE, "count(%s)"),
  SUM(Gives.AGGREGATE, "sum(%s)"),
  /** A sum of doubles that loses few digits, where the engine has one. */
  EXACT_SUM(Gives.AGGREGATE, "sum(%s)"),
  AVG(Gives.AGGREGATE, "avg(%s)"),
  MIN(Gives.AGGREGATE, "min(%s)"),
  MAX(Gives.AGGREGATE, "max(%s)"),
  BOOL_AND(Gives.AGGREGATE, "bool_and(%s)"),
  BOOL_OR(Gives.AGGREGATE, "bool_or(%s)"),
  BIT_OR(Gives.AGGREGATE, "bit_or(%s)"),
  STRING_AGG(Gives.AGGREGATE, "string_agg(%s, %s)"),
  ANY_VALUE(Gives.AGGREGATE, "any_value(%s)"),
  /** The value of the one row that meets a condition, or NULL. */
  VALUE_WHERE(Gives.AGGREGATE, "any_value(%s) FILTER (WHERE %s)"),
  /** The same, but it fails with its third operand as the message if several rows do. */
  SINGLE_VALUE(
      Gives.AGGREGATE,
      "CASE WHEN count(*) FILTER (WHERE %2$s) > 1 THEN error(%3$s) ELSE any_value(%1$s) FILTER"
          + " (WHERE %2$s) END"),
  ROW_NUMBER(Gives.AGGREGATE, "row_number()"),
  DENSE_RANK(Gives.AGGREGATE, "dense_rank()"),
  CUME_DIST(Gives.AGGREGATE, "cume_dist()"),
  LAG(Gives.AGGREGATE, "lag(%s)"),
  FILTER(Gives.AGGREGATE, "%s FILTER (WHERE %s)"),
  WITHIN_GROUP(Gives.AGGREGATE, "%s WITHIN GROUP (%s)"),
  OVER(Gives.AGGREGATE, "%s OVER (%s)"),

  LIST(Gives.CLAUSE, "(%*)"),
  ARGUMENTS(Gives.CLAUSE, "%*"),
  /** Clauses in a row, as those of a window are. */
  CLAUSES(Gives.CLAUSE, "%*", " "),
  WHEN(Gives.CLAUSE, "WHEN %s THEN %s"),
  ELSE(Gives.CLAUSE, "ELSE %s"),
  DISTINCT(Gives.CLAUSE, "DISTINCT %s"),
  /** A function's name, and what stands between its parentheses. */
  CALL_IGNORING_NULLS(Gives.CLAUSE, "%s(%s IGNORE NULLS)"),
  PARTITION_BY(Gives.CLAUSE, "PARTITION BY %*"),
  ORDER_BY(Gives.CLAUSE, "ORDER BY %*"),
  DESC(Gives.CLAUSE, "%s DESC"),
  NULLS_FIRST(Gives.CLAUSE, "%s NULLS FIRST"),
  NULLS_LAST(Gives.CLAUSE, "%s NULLS LAST"),
  ROWS(Gives.CLAUSE, "ROWS BETWEEN %s AND %s"),
  RANGE(Gives.CLAUSE, "RANGE BETWEEN %s AND %s"),
  PRECEDING(Gives.CLAUSE, "%s PRECEDING"),
  FOLLOWING(Gives.CLAUSE, "%s FOLLOWING"),
  UNBOUNDED(Gives.CLAUSE, "UNBOUNDED"),
  CURRENT_ROW(Gives.CLAUSE, "CURRENT ROW"),
  EXCLUDE_CURRENT_ROW(Gives.CLAUSE, "EXCLUDE CURRENT ROW"),
  EXCLUDE_GROUP(Gives.CLAUSE, "EXCLUDE GROUP"),
  EXCLUDE_TIES(Gives.CLAUSE, "EXCLUDE TIES");

  /** What is known of a result's type without asking an engine. */
  public enum Gives {
    CONDITION,
    NUMBER,
    TEXT,
    ANY,
    /** It reads several rows. */
    AGGREGATE,
    /** It is no value, but a part of another operation. */
    CLAUSE
  }

  private final Gives gives;
  private final String spelling;
  private final String separator;

  Op(Gives gives, String spelling) {
    this(gives, spelling, ", ");
  }

  Op(Gives gives, String spelling, String separator) {
    this.gives = gives;
    this.spelling = spelling;
    this.separator = separator;
  }

  public Gives gives() {
    return gives;
  }

  public String spelling() {
    return spelling;
  }

  /** What stands between the operands of a {@code %*}. */
  public String separator() {
    return separator;
  }

  public Expr of(Items... operands) {
    return typed(ColumnType.NULL, operands);
  }

  /** Takes the type that is cast to, or that of the first operand where spellings depend on it. */
  public Expr typed(ColumnType type, Items... operands) {
    return new Expr.Call(this, Dsl.list(operands), type);
  }

  /** No engine would take these, and here the stack still shows who built the call. */
  void check(Exprs operands) {
    boolean isLogic = this == AND || this == OR || this == NOT;
    for (Expr operand : operands) {
      Gives given = operand instanceof Expr.Call call ? call.op().gives : Gives.ANY;
      boolean misfits =
          isLogic
              ? given == Gives.NUMBER || given == Gives.TEXT
              : gives == Gives.NUMBER && this != HASH && given == Gives.CONDITION;
      Preconditions.checkArgument(
          !misfits && !(operand instanceof Expr.Named), "%s cannot take %s", this, operand);
    }
  }
}
