package dev.sunstone.eval.worlds;

import static dev.sunstone.sql.Dsl.*;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT under construction. Filters, projections and inner joins extend a block, so that the
 * database's optimiser sees them together.
 *
 * @param mask the worlds that a row is in, or null if every row is in all of them
 * @param id the row's identity, where a node above needs it
 */
record Block(
    QueryBuilder query,
    List<From> from,
    Exprs where,
    List<Field> fields,
    @Nullable Expr mask,
    @Nullable Expr id) {

  /** An attribute's value, and whether that is a drawn one where it matters. */
  record Field(Expr value, @Nullable Expr drawn) {
    static final Field NULL = new Field(Dsl.NULL);

    Field(Expr value) {
      this(value, null);
    }

    /** How many parts a reader pastes. */
    long size() {
      return Math.max(value.parts().count(), drawn == null ? 0 : drawn.parts().count());
    }
  }

  Expr field(int position) {
    return fields.get(position).value();
  }

  Exprs values() {
    return each(fields, Field::value);
  }

  Expr identity() {
    return requireNonNull(id);
  }

  /** The mask as one more key of a partition, if there is one. */
  Exprs maskKey() {
    return mask == null ? Exprs.NONE : list(mask);
  }

  ExpressionSql expressions() {
    return new ExpressionSql(
        query.dialect(), this::field, i -> Optional.ofNullable(fields.get(i).drawn()));
  }

  Field compute(RexNode expression) {
    return new Field(expressions().of(expression), expressions().drawn(expression).orElse(null));
  }

  Block withFields(List<Field> others) {
    return new Block(query, from, where, others, mask, id);
  }

  Block plus(List<Field> more) {
    return withFields(Sql.concat(fields, more));
  }

  Block plus(Expr value) {
    return plus(List.of(new Field(value)));
  }

  Block keep(List<Integer> positions) {
    return withFields(positions.stream().map(fields::get).toList());
  }

  Block withMask(@Nullable Expr other) {
    return new Block(query, from, where, fields, other, id);
  }

  Block withId(@Nullable Expr other) {
    return new Block(query, from, where, fields, mask, other);
  }

  /** Makes the identity differ from that of the same row in another branch of a union. */
  Block inBranch(Expr branch) {
    return id == null ? this : withId(query.inBranch(id, branch));
  }

  Block filter(Expr condition) {
    return new Block(query, from, where.plus(condition), fields, mask, id);
  }

  /**
   * Keeps each row in those of its worlds that are in {@code worlds} too, and drops it if none is.
   */
  Block within(Expr worlds) {
    Expr narrowed = mask == null ? worlds : mask.bitAnd(worlds);
    return withMask(narrowed).filter(narrowed.ne(0));
  }

  /** A pair of rows is in the worlds that both are in. */
  Block times(Block right) {
    Block pairs =
        new Block(
            query,
            Sql.concat(from, right.from),
            where.plus(right.where),
            plus(right.fields).fields,
            mask == null ? right.mask : mask,
            id == null || right.id == null ? null : query.ofPair(id, right.id));
    return mask != null && right.mask != null ? pairs.within(right.mask) : pairs;
  }

  /** Joins two blocks that each read one relation. It keeps its own fields, mask and identity. */
  Block join(JoinRelType type, Block right, Expr on) {
    From joined =
        requireNonNull(Iterables.getOnlyElement(from))
            .joinedTo(type, requireNonNull(Iterables.getOnlyElement(right.from)), on);
    return new Block(query, List.of(joined), where, fields, mask, id);
  }

  /** Names the values by position. */
  Select select(Exprs values) {
    return Dsl.select(values.byPosition()).from(from).where(where);
  }
}
