package dev.sunstone.plan;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The root, where rows stop being matched by identity and are matched by the port's key. */
public final class Port extends TrackedRel {
  private final String name;
  private final Shape shape;

  public Port(TrackedRel input, String name, Shape shape) {
    super(
        List.of(input),
        IntStream.range(0, input.width())
            .mapToObj(i -> input.attributes().get(i).named(shape.columns().get(i).name()))
            .toList());
    this.name = name;
    this.shape = shape;
  }

  public String name() {
    return name;
  }

  public Shape shape() {
    return shape;
  }

  @Override
  public String detail() {

    return name + ", key (" + Sql.list(shape.keyNames()) + ")";
  }

  @Override
  public <R> R accept(TrackedVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  TrackedRel over(List<TrackedRel> others) {
    return new Port(others.get(0), name, shape);
  }

  @Override
  Map<String, ?> terms() {
    return Map.of("name", name, "key", shape.key(), "tolerances", shape.tolerances());
  }
}
