package dev.sunstone.plan;

import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;

/** Keeps a range of the rows in some order. Row identity settles ties. */
public final class Limit extends TrackedRel {
  private final List<RelFieldCollation> order;
  private final long offset;
  private final OptionalLong fetch;

  private Limit(TrackedRel input, List<RelFieldCollation> order, long offset, OptionalLong fetch) {
    super(List.of(input), input.attributes());
    this.order = order;
    this.offset = offset;
    this.fetch = fetch;
  }

  Limit(TrackedRel input, Sort sort) {
    this(
        input,
        sort.getCollation().getFieldCollations(),
        sort.offset == null ? 0 : RexLiteral.longValue(sort.offset),
        sort.fetch == null
            ? OptionalLong.empty()
            : OptionalLong.of(RexLiteral.longValue(sort.fetch)));
  }

  public List<RelFieldCollation> order() {
    return order;
  }

  public long offset() {
    return offset;
  }

  public OptionalLong fetch() {
    return fetch;
  }

  @Override
  public List<Attribute> decidingAttributes() {
    return attributes(order.stream().map(RelFieldCollation::getFieldIndex).toList());
  }

  @Override
  public String detail() {
    Function<RelFieldCollation, String> show =
        key ->
            names(List.of(key.getFieldIndex()))
                + (key.getDirection().isDescending() ? " DESC" : "");
    return (fetch.isPresent() ? "first " + fetch.getAsLong() : "all")
        + (offset > 0 ? " after " + offset : "")
        + Sql.clause("by", Sql.map(order, show));
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Limit(others.get(0), order, offset, fetch);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of(
        "order", order, "offset", offset, "fetch", fetch.isPresent() ? fetch.getAsLong() : "all");
  }
}
