package dev.sunstone.sql;

import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** One SELECT. Each method gives another with more in it. Two that are built alike are equal. */
public record Select(Exprs items, List<From> from, Exprs where, Grouping grouping, Order order)
    implements Relation {
  /** With {@code distinct}, equal rows of the result are merged. */
  public record Grouping(Exprs keys, Exprs having, boolean distinct) {
    public static final Grouping NONE = new Grouping(Exprs.NONE, Exprs.NONE, false);
  }

  /** Which rows are given, and in which order. */
  public record Order(Exprs keys, @Nullable Long limit, @Nullable Long offset) {
    public static final Order NONE = new Order(Exprs.NONE, null, null);
  }

  public Select withItems(Items... others) {
    return new Select(Dsl.list(others), from, where, grouping, order);
  }

  public Select plus(Items... more) {
    return withItems(items.plus(more));
  }

  public Select from(From... more) {
    return from(List.of(more));
  }

  public Select from(List<From> more) {
    return new Select(items, Sql.concat(from, more), where, grouping, order);
  }

  /** Joins to the last item of the FROM clause. Without a condition it is a cross join. */
  public Select join(From right, Items... on) {
    return join(JoinRelType.INNER, right, on);
  }

  public Select join(JoinRelType type, From right, Items... on) {
    return new Select(items, Util.skipLast(from), where, grouping, order)
        .from(Util.last(from).joinedTo(type, right, on));
  }

  public Select leftJoin(From right, Items... on) {
    return join(JoinRelType.LEFT, right, on);
  }

  public Select where(Items... more) {
    return new Select(items, from, where.plus(more), grouping, order);
  }

  /** A key cannot be an alias of the select list. */
  public Select groupBy(Items... keys) {
    return with(new Grouping(grouping.keys.plus(keys), grouping.having, grouping.distinct));
  }

  public Select having(Items... more) {
    return with(new Grouping(grouping.keys, grouping.having.plus(more), grouping.distinct));
  }

  public Select distinct() {
    return with(new Grouping(grouping.keys, grouping.having, true));
  }

  public Select orderBy(Items... keys) {
    return with(new Order(order.keys.plus(keys), order.limit, order.offset));
  }

  public Select limit(long rows) {
    return with(new Order(order.keys, rows, order.offset));
  }

  public Select offset(long rows) {
    return with(new Order(order.keys, order.limit, rows));
  }

  private Select with(Grouping other) {
    return new Select(items, from, where, other, order);
  }

  private Select with(Order other) {
    return new Select(items, from, where, grouping, other);
  }
}
