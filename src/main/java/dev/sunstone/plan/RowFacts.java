package dev.sunstone.plan;

import java.util.Set;

/** What each operator adds to the {@link Dependencies}. */
record RowFacts(Dependencies facts) implements TrackedVisitor<Dependencies.Rows> {
  /**
   * Each reader of a node needs facts of its own, and their number would double with each diamond.
   */
  private static final int MOST_UNFOLDED = 200;

  @Override
  public Dependencies.Rows visit(Scan node) {
    return facts.scan(node);
  }

  @Override
  public Dependencies.Rows visit(Constants node) {
    return new Dependencies.Rows(
        facts.fresh(node.width()), node.rows().size() <= 1 ? Set.of() : Set.copyOf(facts.fresh(1)));
  }

  @Override
  public Dependencies.Rows visit(Named node) {
    return node.treeSize() > MOST_UNFOLDED ? facts.summarised(node) : facts.of(node.input());
  }

  @Override
  public Dependencies.Rows visit(Opaque node) {
    return facts.unrelated(node.width());
  }

  @Override
  public Dependencies.Rows visit(OwnFlags node) {
    return facts.of(node.input());
  }

  @Override
  public Dependencies.Rows visit(AddAttribute node) {
    return facts.widened(node);
  }

  @Override
  public Dependencies.Rows visit(AddBoolean node) {
    return facts.widened(node);
  }

  @Override
  public Dependencies.Rows visit(FilterBoolean node) {
    Dependencies.Rows in = facts.of(node.input());
    facts.equate(in, node.condition(), node.attributes());
    return in;
  }

  @Override
  public Dependencies.Rows visit(DropAttribute node) {
    Dependencies.Rows in = facts.of(node.input());
    return new Dependencies.Rows(
        node.kept().stream().map(in.attributes()::get).toList(), in.identities());
  }

  @Override
  public Dependencies.Rows visit(CrossProduct node) {
    return Dependencies.both(facts.of(node.input()), facts.of(node.right()));
  }

  @Override
  public Dependencies.Rows visit(Collapse node) {
    return facts.of(node.outer());
  }

  @Override
  public Dependencies.Rows visit(OuterJoin node) {
    return facts.outerJoin(node);
  }

  @Override
  public Dependencies.Rows visit(Aggregation node) {
    return facts.aggregation(node);
  }

  @Override
  public Dependencies.Rows visit(UnionAll node) {
    return facts.union(node);
  }

  @Override
  public Dependencies.Rows visit(SetOperation node) {
    Dependencies.Rows rows = facts.unrelated(node.width());
    if (!node.all()) {
      facts.add(rows.attributes(), rows.identities());
    }
    return rows;
  }

  @Override
  public Dependencies.Rows visit(Windowing node) {
    return facts.widened(node);
  }

  @Override
  public Dependencies.Rows visit(Unnest node) {
    return Dependencies.both(facts.of(node.input()), facts.unrelated(node.expressions().size()));
  }

  @Override
  public Dependencies.Rows visit(Limit node) {
    return facts.widened(node);
  }

  @Override
  public Dependencies.Rows visit(Port node) {
    return facts.of(node.input());
  }
}
