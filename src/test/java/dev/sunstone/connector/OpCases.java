package dev.sunstone.connector;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import dev.sunstone.sql.Template;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What each operation must give over the table {@code t}, whose second row is all NULL. */
final class OpCases {
  static final String TABLE =
      """
      CREATE TABLE t AS SELECT id, g, CAST(n AS BIGINT) AS n, CAST(x AS DOUBLE) AS x, s, b,
        CAST(d AS DATE) AS d, CAST(ts AS TIMESTAMP) AS ts, CAST(m AS DECIMAL(6, 2)) AS m
      FROM (VALUES
        (1, 'odd', 7, 2.25, 'Abc', TRUE, '2026-01-31', '2026-01-31 23:59:59', 1.5),
        (2, 'even', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
        (3, 'odd', -4, -0.75, ' é0 ', FALSE, '2024-02-28', '1970-01-01 00:01:00', -0.05))
        AS v(id, g, n, x, s, b, d, ts, m)
      """;

  static final Expr ID = col("id");
  static final Expr G = col("g");
  static final Expr N = col("n");
  static final Expr X = col("x");
  static final Expr S = col("s");
  static final Expr B = col("b");
  static final Expr D = col("d");
  static final Expr TS = col("ts");
  static final Expr M = col("m");

  private static final ColumnType TIME = new ColumnType("TIME");

  /**
   * One item of a select list.
   *
   * @param expected its value in each row, between bars, with a dash for NULL
   */
  record Case(Expr value, String expected) {
    Stream<Op> ops() {
      return value.parts().filter(Expr.Call.class::isInstance).map(call -> ((Expr.Call) call).op());
    }
  }

  private OpCases() {}

  /** Those with a value for each row, in the order of {@code id}, in a list for each statement. */
  static List<List<Case>> ofRows(Relation table) {
    return List.of(
        Sql.concat(conditions(), numbers()),
        Sql.concat(texts(), others()),
        subQueries(table),
        windows());
  }

  private static List<Case> conditions() {
    Expr seven = lit(7);
    Expr special = when(B, real(Double.NaN), when(not(B), real(Double.NEGATIVE_INFINITY)));
    return List.of(
        is(and(B, ID.gt(0)), "true|-|false"),
        is(and(B, FALSE), "false|false|false"),
        is(or(B, ID.eq(2)), "true|true|false"),
        is(not(B), "false|-|true"),
        is(N.eq(7), "true|-|false"),
        is(N.ne(7), "false|-|true"),
        is(N.lt(seven), "false|-|true"),
        is(N.le(seven), "true|-|true"),
        is(N.gt(-4), "true|-|false"),
        is(N.ge(lit(-4)), "true|-|true"),
        is(N.isNull(), "false|true|false"),
        is(N.isNotNull(), "true|false|true"),
        is(B.isTrue(), "true|false|false"),
        is(B.isNotTrue(), "false|true|true"),
        is(Op.IS_FALSE.of(B), "false|false|true"),
        is(Op.IS_NOT_FALSE.of(B), "true|true|false"),
        is(N.isDistinctFrom(seven), "false|true|true"),
        is(N.isNotDistinctFrom(when(B, N)), "true|true|false"),
        is(N.agreesWith(when(B, N)), "true|true|false"),
        is(N.agreesWith(lit(0).asBigint()), "false|false|false"),
        is(X.times(0).agreesWith(real(0)), "true|false|true"),
        is(special.agreesWith(special), "true|true|true"),
        is(N.in(seven, lit(8)), "true|-|false"),
        is(Op.NOT_IN.of(N, Op.LIST.of(seven, NULL)), "false|-|-"),
        is(Op.LIKE.of(S, lit("_b%")), "true|-|false"),
        is(S.matches("(?i)a\\w{2}"), "true|-|false"),
        is(S.matches("A|é"), "false|-|false"),
        is(Op.CONCAT.of(S, lit("\n")).matches("Abc"), "false|-|false"),
        is(Op.IS_NAN.of(special), "true|-|false"),
        is(Op.IS_FINITE.of(special), "false|-|false"),
        is(Op.IS_FINITE.of(X), "true|-|true"),
        is(when(D.isNotNull(), Op.IS_FINITE_MOMENT.of(D)), "true|-|true"));
  }

  private static List<Case> numbers() {
    Expr top = lit(1L << 62);
    return List.of(
        is(Op.PLUS.of(N, ID, lit(1)), "9|-|0"),
        is(N.minus(-1), "8|-|-3"),
        is(M.times(N), "10.5|-|0.2"),
        is(N.dividedBy(real(8)), "0.875|-|-0.5"),
        is(Op.WHOLE_DIVISION.of(abs(N), lit(2)), "3|-|2"),
        is(Op.WHOLE_DIVISION.of(top.plus(abs(N)), lit(1)).minus(top), "7|-|4"),
        is(Op.REMAINDER.of(N, lit(3)), "1|-|-1"),
        is(Op.NEGATE.of(N), "-7|-|4"),
        is(Op.SIGN.of(X), "1|-|-1"),
        is(Op.FLOOR.of(X), "2|-|-1"),
        is(Op.CEIL.of(X.minus(1)), "2|-|-1"),
        is(Op.ROUND.of(X), "2|-|-1"),
        is(Op.ROUND.of(M, lit(1)), "1.5|-|-0.1"),
        is(Op.LN.of(abs(X)), "0.810930216|-|-0.287682072"),
        is(Op.SQRT.of(X.times(X)), "2.25|-|0.75"),
        is(Op.POWER.of(real(2), N), "128|-|0.0625"),
        is(hash(N, S).ge(lit(0)), "true|true|true"),
        is(hash().eq(hash()), "true|true|true"),
        is(uniform(hash(N), ID.asBigint()).lt(lit(1)), "true|true|true"),
        is(N.bitAnd(lit(6)), "6|-|4"),
        is(N.bitAndNot(lit(5)), "2|-|-8"),
        is(Op.BIT_COUNT.of(top.plus(abs(N))), "4|-|2"),
        is(Op.SHIFT_LEFT.of(lit(1).asBigint(), ID.plus(59)).eq(top), "false|false|true"),
        is(Op.SHIFT_RIGHT.of(top.plus(abs(N)), ID.plus(59)), "4|-|1"));
  }

  private static List<Case> texts() {
    return List.of(
        is(Op.CONCAT.of(lit("\\'"), S, lit("?")), "\\'Abc?|-|\\' é0 ?"),
        is(Op.LOWER.of(S), "abc|-| é0 "),
        is(Op.UPPER.of(S), "ABC|-| É0 "),
        is(Op.TRIM.of(S), "Abc|-|é0"),
        is(Op.RTRIM.of(S), "Abc|-| é0"),
        is(Op.WITHOUT_LEADING_ZEROS.of(Op.CONCAT.of(lit("00"), S, lit("0"))), "Abc0|-| é0 0"),
        is(Op.REPLACE.of(S, lit(" "), lit("_")), "Abc|-|_é0_"),
        is(Op.REPLACE_MATCH.of(S, lit("[c ]$"), lit("!")), "Ab!|-| é0!"),
        is(Op.SUBSTR.of(S, lit(2)), "bc|-|é0 "),
        is(Op.SUBSTR.of(S, ID, lit(1)), "A|-|0"),
        is(Op.CHR.of(ID.plus(64)), "A|B|C"),
        is(Op.MD5.of(when(B, Op.LOWER.of(S))), "900150983cd24fb0d6963f7d28e17f72|-|-"),
        is(Op.WITHOUT_ACCENTS.of(S), "Abc|-| e0 "),
        is(Op.NULL_IF.of(Op.FIRST_GROUP.of(S, lit("A(.)")), lit("")), "b|-|-"),
        is(Op.LENGTH.of(S), "3|-|4"),
        is(Op.BYTES.of(S), "3|-|5"),
        is(Op.LIKE.of(Op.TO_JSON.of(S).asText(), lit("%Abc%")), "true|-|false"));
  }

  private static List<Case> others() {
    Expr noon = lit("12:00:00").cast(TIME);
    Expr numeral = when(B, lit("12"), S);
    return List.of(
        is(Op.EPOCH_SECONDS.of(TS), "1769903999|-|60"),
        is(Op.EPOCH_SECONDS.of(D), "1769817600|-|1709078400"),
        is(Op.PLUS_DAYS.of(D, N).cast(ColumnType.DATE).asText(), "2026-02-07|-|2024-02-24"),
        is(
            Op.PLUS_SECONDS
                .of(TS, N)
                .eq(Op.LITERAL.typed(ColumnType.TIMESTAMP, lit("2026-02-01 00:00:06"))),
            "true|-|false"),
        is(Op.PLUS_MICROSECONDS.of(noon, N).gt(noon), "true|-|false"),
        is(D.eq(Op.LITERAL.typed(ColumnType.DATE, lit("2026-01-31"))), "true|-|false"),
        is(N.asText(), "7|-|-4"),
        is(X.asText().asDouble(), "2.25|-|-0.75"),
        is(M.asDouble(), "1.5|-|-0.05"),
        is(Op.TRY_CAST.typed(ColumnType.BIGINT, numeral), "12|-|-"),
        is(Op.OR_NULL.of(numeral.asBigint()), "12|-|-"),
        is(
            hash(Op.CANONICAL.typed(ColumnType.DOUBLE, X.times(0))).eq(hash(real(0))),
            "true|false|true"),
        is(coalesce(N, ID), "7|2|-4"),
        is(Op.NULL_IF.of(N, lit(7)), "-|-|-4"),
        is(greatest(N, ID), "7|2|3"),
        is(greatest(N, X), "7|-|-0.75"),
        is(least(N, ID), "1|2|-4"),
        is(when(B, lit(1), when(N.isNull(), lit(2), lit(3))), "1|2|3"),
        is(Op.CASE_OF.of(N, Op.WHEN.of(lit(7), lit("a")), Op.ELSE.of(lit("bc"))), "a|bc|bc"),
        is(Op.ELEMENT.of(Op.ARRAY.of(N, N.plus(1)), lit(2)), "8|-|-3"),
        is(call("coalesce", Op.ARGUMENTS.of(N, ID)), "7|2|-4"));
  }

  private static List<Case> subQueries(Relation table) {
    Select others = select(N.of("u")).from(table.as("u"));
    return List.of(
        is(exists(others.where(N.of("u").eq(ID.of("r").plus(6)))), "true|false|false"),
        // Outside a WHERE, Spark gives FALSE for a NULL.
        is(N.in(others.where(B.of("u"))).isTrue(), "true|false|false"),
        is(scalar(others.withItems(max(N.of("u")))), "7|7|7"));
  }

  private static List<Case> windows() {
    Exprs byId = orderBy(ID);
    Expr all = Op.ROWS.of(Op.PRECEDING.of(Op.UNBOUNDED.of()), Op.FOLLOWING.of(Op.UNBOUNDED.of()));
    Function<Op, Expr> without = rows -> sum(ID).over(orderBy(G), all, rows.of());
    return List.of(
        is(rowNumber(partitionBy(G), orderBy(ID.desc())), "2|1|1"),
        is(Op.DENSE_RANK.of().over(orderBy(G)), "2|1|2"),
        is(Op.CUME_DIST.of().over(byId), "0.333333333|0.666666667|1"),
        is(Op.LAG.of(N).over(byId), "-|7|-"),
        is(rowNumber(orderBy(Op.NULLS_FIRST.of(N.desc()))), "2|1|3"),
        is(rowNumber(orderBy(Op.NULLS_LAST.of(N))), "2|3|1"),
        is(sum(N).over(byId, ROWS_SO_FAR), "7|7|3"),
        is(count().over(), "3|3|3"),
        is(sum(ID).over(byId, Op.RANGE.of(Op.CURRENT_ROW.of(), Op.FOLLOWING.of(lit(1)))), "3|5|3"),
        is(
            Op.CALL_IGNORING_NULLS.of(user(Template.of("last_value")), N).over(byId, ROWS_SO_FAR),
            "7|7|-4"),
        is(without.apply(Op.EXCLUDE_CURRENT_ROW), "5|4|3"),
        is(without.apply(Op.EXCLUDE_GROUP), "2|4|2"),
        is(without.apply(Op.EXCLUDE_TIES), "3|6|5"));
  }

  /** Those with a value for each {@code g}: first the row of NULLs, and then the other two. */
  static List<Case> ofGroups() {
    return List.of(
        is(count(), "1|2"),
        is(count(N), "0|2"),
        is(countDistinct(G), "1|1"),
        is(sum(N), "-|3"),
        is(Op.EXACT_SUM.of(X), "-|1.5"),
        is(Op.AVG.of(N), "-|1.5"),
        is(min(N), "-|-4"),
        is(max(X), "-|2.25"),
        is(Op.BOOL_AND.of(B), "-|false"),
        is(Op.BOOL_OR.of(B), "-|true"),
        is(bitOr(abs(N).plus(2)), "0|15"),
        is(bitOr(N, B), "0|7"),
        is(Op.LENGTH.of(Op.STRING_AGG.of(S, lit(", "))), "-|9"),
        is(Op.STRING_AGG.of(Op.DISTINCT.of(G), lit(",")), "even|odd"),
        is(Op.ANY_VALUE.typed(ColumnType.TEXT, when(not(B), S)), "-| é0 "),
        is(Op.ANY_VALUE.of(N).filter(B), "-|7"),
        is(Op.VALUE_WHERE.typed(ColumnType.BIGINT, N, ID.gt(1)), "-|-4"),
        is(Op.VALUE_WHERE.typed(ColumnType.BOOLEAN, B, ID.eq(1)), "-|true"),
        is(Op.SINGLE_VALUE.of(N, ID.gt(1), lit(EngineFault.SEVERAL_ROWS)), "-|-4"),
        is(Op.WITHIN_GROUP.of(call("percentile_disc", lit(1)), orderBy(N)), "-|7"));
  }

  private static Expr call(String function, Expr arguments) {
    return user(Template.of(function + "(", ")"), arguments);
  }

  private static Case is(Expr value, String expected) {
    return new Case(value, expected);
  }
}
