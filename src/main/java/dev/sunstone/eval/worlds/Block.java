package dev.sunstone.eval.worlds;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.sunstone.connector.Dialect;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.sql.Condition;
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
    Dialect dialect,
    List<From> from,
    List<Condition> where,
    List<Field> fields,
    @Nullable String mask,
    @Nullable String id) {

  /** An attribute's value, and whether that is a drawn one where it matters. */
  record Field(String sql, @Nullable String drawn) {
    static final Field NULL = new Field("NULL");

    Field(String sql) {
      this(sql, null);
    }

    int length() {
      return Math.max(sql.length(), drawn == null ? 0 : drawn.length());
    }
  }

  String field(int position) {
    return fields.get(position).sql();
  }

  List<String> values() {
    return Sql.map(fields, Field::sql);
  }

  String identity() {
    return requireNonNull(id);
  }

  ExpressionSql expressions() {
    return new ExpressionSql(dialect, this::field, i -> Optional.ofNullable(fields.get(i).drawn()));
  }

  Field compute(RexNode expression) {
    return new Field(expressions().of(expression), expressions().drawn(expression).orElse(null));
  }

  Block withFields(List<Field> others) {
    return new Block(dialect, from, where, others, mask, id);
  }

  Block plus(List<Field> more) {
    return withFields(Sql.concat(fields, more));
  }

  Block keep(List<Integer> positions) {
    return withFields(positions.stream().map(fields::get).toList());
  }

  Block withId(@Nullable String other) {
    return new Block(dialect, from, where, fields, mask, other);
  }

  Block filter(String condition) {
    return filter(new Condition.Scalar(condition));
  }

  Block filter(Condition condition) {
    return new Block(dialect, from, Sql.concat(where, List.of(condition)), fields, mask, id);
  }

  /**
   * Keeps each row in those of its worlds that are in {@code worlds} too, and drops it if none is.
   */
  Block within(String worlds) {
    String narrowed = mask == null ? worlds : dialect.bitAnd(mask, worlds);
    return new Block(dialect, from, where, fields, narrowed, id).filter(narrowed + " <> 0");
  }

  /** A pair of rows is in the worlds that both are in. */
  Block times(Block right) {
    Block pairs =
        new Block(
            dialect,
            Sql.concat(from, right.from),
            Sql.concat(where, right.where),
            plus(right.fields).fields,
            mask == null ? right.mask : mask,
            id == null || right.id == null ? null : dialect.hash(id, right.id));
    return mask != null && right.mask != null ? pairs.within(right.mask) : pairs;
  }

  /** Joins two blocks that each read one relation. It keeps its own fields, mask and identity. */
  Block join(JoinRelType type, Block right, String on) {
    return new Block(
        dialect,
        List.of(
            requireNonNull(Iterables.getOnlyElement(from))
                .join(type, requireNonNull(Iterables.getOnlyElement(right.from)), on)),
        where,
        fields,
        mask,
        id);
  }

  /** Names the values by position. */
  Select select(List<String> values) {
    return Select.columns(values).from(from).where(where);
  }
}
