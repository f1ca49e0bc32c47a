package dev.sunstone.sql;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value in generated SQL. Two that are built alike are equal. {@link Dsl} makes them. */
public sealed interface Expr extends Items {
  /** A column, with an empty alias if it needs none. */
  record Ref(String alias, String name) implements Expr {}

  /** All the columns, in a select list or a count. */
  record Star(String alias) implements Expr {}

  /** A Boolean, Long, BigDecimal, String or {@link WholePattern}, or else NULL. */
  record Literal(@Nullable Object value) implements Expr {}

  /** In RE2's syntax, which a dialect translates. */
  record WholePattern(String pattern) {}

  /** One of Sunstone's own operations. */
  record Call(Op op, Exprs operands, ColumnType type) implements Expr {
    public Call {
      op.check(operands);
    }
  }

  /**
   * The user's own SQL, which Sunstone does not look into.
   *
   * @param names the relations that its sub-queries are to find under these names
   */
  record User(Template sql, Exprs operands, Map<String, Relation> names) implements Expr {}

  /** A query of one column, or one under EXISTS. Its own clauses may read the outer row. */
  record SubQuery(Relation rows) implements Expr {}

  /** An item of a select list. */
  record Named(Expr value, String name) implements Expr {}

  default Exprs operands() {
    return this instanceof Named named ? Dsl.list(named.value()) : Exprs.NONE;
  }

  /** It and all that it is made of, outside any sub-query. */
  default Stream<Expr> parts() {
    return Streams.stream(Traverser.<Expr>forTree(Expr::operands).depthFirstPreOrder(this));
  }

  /** The same with other values for its columns, outside sub-queries and the user's own text. */
  default Expr replace(Function<Ref, Expr> value) {
    Exprs changed = operands().map(operand -> operand.replace(value));
    if (this instanceof Call call) {
      return new Call(call.op(), changed, call.type());
    } else if (this instanceof User user) {
      return new User(user.sql(), changed, user.names());
    } else if (this instanceof Named named) {
      return changed.get(0).as(named.name());
    }
    return this instanceof Ref column ? value.apply(column) : this;
  }

  default Expr eq(Expr other) {
    return Op.EQUAL.of(this, other);
  }

  default Expr eq(long other) {
    return eq(Dsl.lit(other));
  }

  default Expr ne(Expr other) {
    return Op.UNEQUAL.of(this, other);
  }

  default Expr ne(long other) {
    return ne(Dsl.lit(other));
  }

  default Expr lt(Expr other) {
    return Op.LESS.of(this, other);
  }

  default Expr le(Expr other) {
    return Op.AT_MOST.of(this, other);
  }

  default Expr gt(Expr other) {
    return Op.GREATER.of(this, other);
  }

  default Expr gt(long other) {
    return gt(Dsl.lit(other));
  }

  default Expr ge(Expr other) {
    return Op.AT_LEAST.of(this, other);
  }

  default Expr plus(Expr other) {
    return Op.PLUS.of(this, other);
  }

  default Expr plus(long other) {
    return plus(Dsl.lit(other));
  }

  default Expr minus(Expr other) {
    return Op.MINUS.of(this, other);
  }

  default Expr minus(long other) {
    return minus(Dsl.lit(other));
  }

  default Expr times(Expr other) {
    return Op.TIMES.of(this, other);
  }

  default Expr times(long other) {
    return times(Dsl.lit(other));
  }

  default Expr dividedBy(Expr other) {
    return Op.DIVIDE.of(this, other);
  }

  default Expr isNull() {
    return Op.IS_NULL.of(this);
  }

  default Expr isNotNull() {
    return Op.IS_NOT_NULL.of(this);
  }

  default Expr isTrue() {
    return Op.IS_TRUE.of(this);
  }

  default Expr isNotTrue() {
    return Op.IS_NOT_TRUE.of(this);
  }

  default Expr desc() {
    return Op.DESC.of(this);
  }

  default Expr isDistinctFrom(Expr other) {
    return Op.IS_DISTINCT.of(this, other);
  }

  default Expr isNotDistinctFrom(Expr other) {
    return Op.IS_NOT_DISTINCT.of(this, other);
  }

  default Expr agreesWith(Expr other) {
    return Op.AGREE.of(this, other);
  }

  default Expr bitAnd(Expr other) {
    return Op.BIT_AND.of(this, other);
  }

  default Expr bitAndNot(Expr other) {
    return Op.BIT_AND_NOT.of(this, other);
  }

  default Expr in(Items... values) {
    return Op.IN.of(this, Op.LIST.of(values));
  }

  default Expr in(Relation rows) {
    return Op.IN.of(this, new SubQuery(rows));
  }

  /** Whether the text matches an RE2 pattern as a whole. */
  default Expr matches(String pattern) {
    return Op.MATCHES_WHOLE.of(this, new Literal(new WholePattern(pattern)));
  }

  default Expr cast(ColumnType type) {
    return Op.CAST.typed(type, this);
  }

  default Expr asText() {
    return cast(ColumnType.TEXT);
  }

  default Expr asDouble() {
    return cast(ColumnType.DOUBLE);
  }

  default Expr asBigint() {
    return cast(ColumnType.BIGINT);
  }

  /** The value, in another type if its own has no equality. */
  default Expr comparable(ColumnType type) {
    return type.isComparable() ? this : Op.COMPARABLE.typed(type, this);
  }

  /** Undoes {@link #comparable}. */
  default Expr restored(ColumnType type) {
    return type.isComparable() ? this : Op.RESTORED.typed(type, this);
  }

  /** An aggregate that sees only the rows which meet the conditions. */
  default Expr filter(Items... conditions) {
    return Dsl.list(conditions).isEmpty() ? this : Op.FILTER.of(this, Dsl.and(conditions));
  }

  /** Takes {@link Dsl#partitionBy}, {@link Dsl#orderBy} and a frame, in that order. */
  default Expr over(Items... clauses) {
    return Op.OVER.of(this, Op.CLAUSES.of(clauses));
  }

  default Expr as(String name) {
    return new Named(this, name);
  }

  /** The same under the name of a column. */
  default Expr as(Expr column) {
    return as(((Ref) column).name());
  }

  /** The same with this alias before each column that has none, as far as {@link #replace} goes. */
  default Expr of(String alias) {
    return replace(column -> column.alias().isEmpty() ? new Ref(alias, column.name()) : column);
  }

  /** The column by which a reader finds this item of a select list. */
  default Expr column() {
    return Dsl.col(this instanceof Named named ? named.name() : ((Ref) this).name());
  }
}
