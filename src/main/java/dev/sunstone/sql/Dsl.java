package dev.sunstone.sql;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The words in which generated SQL is built. Rarer operations are called on their {@link Op}. */
public final class Dsl {
  public static final Expr NULL = new Expr.Literal(null);
  public static final Expr TRUE = lit(true);
  public static final Expr FALSE = lit(false);
  public static final Expr STAR = new Expr.Star("");

  /** The frame of a running total. */
  public static final Expr ROWS_SO_FAR =
      Op.ROWS.of(Op.PRECEDING.of(Op.UNBOUNDED.of()), Op.CURRENT_ROW.of());

  private Dsl() {}

  public static Select select(Items... items) {
    return new Select(list(items), List.of(), Exprs.NONE, Select.Grouping.NONE, Select.Order.NONE);
  }

  public static Select selectAll(From from) {
    return select(STAR).from(from);
  }

  public static Relation unionAll(List<? extends Relation> branches) {
    return branches.size() == 1 ? branches.get(0) : new Relation.Union(List.copyOf(branches));
  }

  public static Relation unionAll(Relation... branches) {
    return unionAll(List.of(branches));
  }

  public static Exprs list(Items... items) {
    return Exprs.NONE.plus(items);
  }

  public static Exprs list(Collection<? extends Expr> items) {
    return new Exprs(items);
  }

  public static <T> Exprs each(Collection<T> things, Function<T, Expr> value) {
    return new Exprs(things.stream().map(value).toList());
  }

  public static Exprs onlyIf(boolean isWanted, Items... items) {
    return isWanted ? list(items) : Exprs.NONE;
  }

  public static Expr col(String name) {
    return col("", name);
  }

  public static Expr col(String alias, String name) {
    return new Expr.Ref(alias, name);
  }

  public static Expr col(int position) {
    return col(Sql.column(position));
  }

  public static Expr col(String alias, int position) {
    return col(alias, Sql.column(position));
  }

  public static Exprs cols(String... names) {
    return each(List.of(names), Dsl::col);
  }

  public static Exprs cols(Collection<Integer> positions) {
    return each(positions, Dsl::col);
  }

  /** The first so many columns, by position. */
  public static Exprs cols(int count) {
    return cols(Util.range(count));
  }

  public static Expr lit(long value) {
    return new Expr.Literal(value);
  }

  public static Expr lit(boolean value) {
    return new Expr.Literal(value);
  }

  public static Expr lit(@Nullable String value) {
    return new Expr.Literal(value);
  }

  public static Expr lit(BigDecimal value) {
    return new Expr.Literal(value);
  }

  /** A literal double. */
  public static Expr real(double value) {
    return lit(Double.toString(value)).asDouble();
  }

  /** A condition or a value in the user's own words. */
  public static Expr user(String sql) {
    return user(Template.of(Sql.enclose(sql)));
  }

  public static Expr user(Template sql, Items... operands) {
    return new Expr.User(sql, list(operands), Map.of());
  }

  public static Expr and(Items... conditions) {
    return junction(Op.AND, TRUE, list(conditions));
  }

  public static Expr or(Items... conditions) {
    return junction(Op.OR, FALSE, list(conditions));
  }

  public static Expr not(Expr condition) {
    return Op.NOT.of(condition);
  }

  /** Whether two aliases agree on every one of these columns, with NULL equal to NULL. */
  public static Expr agree(String left, String right, Exprs columns) {
    return and(columns.map(column -> column.of(left).agreesWith(column.of(right))));
  }

  /** The same, with NULL equal to nothing. */
  public static Expr equal(String left, String right, Items... columns) {
    return and(list(columns).map(column -> column.of(left).eq(column.of(right))));
  }

  public static Expr exists(Relation rows) {
    return Op.EXISTS.of(scalar(rows));
  }

  public static Expr scalar(Relation rows) {
    return new Expr.SubQuery(rows);
  }

  /** NULL unless the condition is TRUE. */
  public static Expr when(Expr condition, Expr value) {
    return Op.CASE.of(Op.WHEN.of(condition, value));
  }

  public static Expr when(Expr condition, Expr value, Expr otherwise) {
    return Op.CASE.of(
        Op.WHEN.of(condition, value),
        otherwise instanceof Expr.Call rest && rest.op() == Op.CASE
            ? rest.operands()
            : Op.ELSE.of(otherwise));
  }

  public static Expr oneIf(Expr condition) {
    return when(condition, lit(1), lit(0));
  }

  public static Expr coalesce(Items... values) {
    Exprs all = list(values);
    return all.size() == 1 ? all.get(0) : Op.COALESCE.of(all);
  }

  public static Expr greatest(Items... values) {
    Exprs all = list(values);
    return all.size() == 1 ? all.get(0) : Op.GREATEST.of(all);
  }

  public static Expr least(Items... values) {
    Exprs all = list(values);
    return all.size() == 1 ? all.get(0) : Op.LEAST.of(all);
  }

  public static Expr abs(Expr number) {
    return Op.ABS.of(number);
  }

  public static Expr hash(Items... values) {
    return Op.HASH.of(values);
  }

  /** A double from 0 up to, but never reaching, 1. */
  public static Expr uniform(Expr hash, Expr number) {
    return Op.FIFTY_BITS.of(hash, number).asDouble().dividedBy(lit(1L << 50));
  }

  public static Expr count() {
    return count(STAR);
  }

  public static Expr count(Expr value) {
    return Op.COUNT.of(value);
  }

  public static Expr sum(Expr value) {
    return Op.SUM.of(value);
  }

  public static Expr min(Expr value) {
    return Op.MIN.of(value);
  }

  public static Expr max(Expr value) {
    return Op.MAX.of(value);
  }

  public static Expr countDistinct(Expr value) {
    return count(Op.DISTINCT.of(value));
  }

  /** With FILTER, DuckDB's time would grow with the square of the number of aggregates. */
  public static Expr countIf(Expr condition) {
    return condition.equals(TRUE) ? count() : count(when(condition, lit(1)));
  }

  /** The worlds that are in any mask of the rows that meet the conditions. */
  public static Expr bitOr(Expr mask, Items... conditions) {
    return coalesce(Op.BIT_OR.of(mask).filter(conditions), lit(0));
  }

  public static Expr rowNumber(Items... window) {
    return Op.ROW_NUMBER.of().over(window);
  }

  public static Exprs partitionBy(Items... keys) {
    return onlyIf(!list(keys).isEmpty(), Op.PARTITION_BY.of(keys));
  }

  public static Exprs orderBy(Items... keys) {
    return onlyIf(!list(keys).isEmpty(), Op.ORDER_BY.of(keys));
  }

  private static Expr junction(Op op, Expr ofNone, Exprs conditions) {
    return conditions.isEmpty()
        ? ofNone
        : conditions.size() == 1 ? conditions.get(0) : op.of(conditions);
  }
}
