package dev.sunstone.analysis.explain;

import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.frontend.Definition;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.OuterJoin;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Folds an explanation's elementary operators into the steps that the user wrote. */
public final class Steps {
  private Steps() {}

  public static PlanNode of(PlanNode node) {
    TrackedRel rel = node.rel();
    if (rel instanceof Named named) {
      Definition.Title title = named.definition().title();
      String remark = rel.isReached() || node.sameAs() != null ? "" : ", which no flag reaches";
      return node.shownAs(
          title.kind() == Definition.Kind.CTE
              ? "CTE"
              : title.kind() == Definition.Kind.VIEW ? "View" : "Port",
          title.name() + remark,
          rel.isReached() ? each(node.inputs()) : List.of());
    } else if (node.sameAs() != null) {
      return node;
    } else if (rel instanceof DropAttribute || rel instanceof AddAttribute) {
      return projection(node);
    } else if (!rel.isReached() && !(rel instanceof Port) && !node.inputs().isEmpty()) {
      return node.shownAs(
          "Clean",
          "no flag reaches this part, from " + Sql.list(sources(rel).distinct().toList()),
          List.of());
    } else if (rel instanceof FilterBoolean filter) {
      PlanNode base = below(node, filter.base());
      return base.rel() instanceof CrossProduct
          ? node.shownAs("Join", "ON " + node.detail(), each(base.inputs()))
          : node.shownAs("Filter", node.detail(), List.of(of(base)));
    } else if (rel instanceof Collapse collapse) {
      return node.shownAs(
          "Filter",
          (collapse.negated() ? "NOT " : "") + "EXISTS a row with " + collapse.shownCondition(),
          each(below(node, collapse.pairs()).inputs()));
    }
    return node.shownAs(
        rel instanceof CrossProduct || rel instanceof OuterJoin ? "Join" : node.operator(),
        node.detail(),
        each(node.inputs()));
  }

  /** A select list is a step only if it computes from a flagged cell, or changes the counts. */
  private static PlanNode projection(PlanNode node) {
    Deque<String> computed = new ArrayDeque<>();
    PlanNode input = node;
    while (input.sameAs() == null
        && (input.rel() instanceof AddAttribute
            || (input.rel() instanceof DropAttribute && input.id() == node.id()))) {
      if (input.rel() instanceof AddAttribute add && add.added().flagged()) {
        computed.push(add.detail());
      }
      input = input.inputs().get(0);
    }
    return computed.isEmpty() && (node.note() == null || node.counts() == null)
        ? of(input)
        : node.shownAs(
            "Select",
            computed.isEmpty() ? node.detail() : Sql.list(List.copyOf(computed)),
            List.of(of(input)));
  }

  private static Stream<String> sources(TrackedRel node) {
    if (node instanceof Named named) {
      return Stream.of(named.definition().title().name());
    }
    return node instanceof Scan scan
        ? Stream.of(scan.table().toString())
        : node.children().isEmpty()
            ? Stream.of("constants")
            : node.children().stream().flatMap(Steps::sources);
  }

  private static PlanNode below(PlanNode node, TrackedRel wanted) {
    return node.rel().equals(wanted) ? node : below(node.inputs().get(0), wanted);
  }

  private static List<PlanNode> each(List<PlanNode> nodes) {
    return nodes.stream().map(Steps::of).toList();
  }
}
