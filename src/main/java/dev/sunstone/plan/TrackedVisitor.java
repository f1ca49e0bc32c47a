package dev.sunstone.plan;

/**
 * One method for each operator, and no default, so that no new operator is forgotten in silence.
 */
public interface TrackedVisitor<R> {
  R visit(Scan node);

  R visit(Constants node);

  R visit(Named node);

  R visit(Opaque node);

  R visit(OwnFlags node);

  R visit(AddAttribute node);

  R visit(AddBoolean node);

  R visit(FilterBoolean node);

  R visit(DropAttribute node);

  R visit(CrossProduct node);

  R visit(Collapse node);

  R visit(OuterJoin node);

  R visit(Aggregation node);

  R visit(UnionAll node);

  R visit(SetOperation node);

  R visit(Windowing node);

  R visit(Unnest node);

  R visit(Limit node);

  R visit(Port node);
}
