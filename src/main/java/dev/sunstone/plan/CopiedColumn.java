package dev.sunstone.plan;

import com.google.common.collect.ImmutableSet;
import dev.sunstone.connector.EmbeddedEngine;
import dev.sunstone.frontend.scalar.ExpressionSql;
import dev.sunstone.syntax.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;

/**
 * An input's column that an attribute of a plan copies, and what becomes of that input's rows on
 * the way.
 *
 * @param filters SQL over the input's own columns, which a row must pass to get there
 * @param hazards what else may keep a row from getting there as it is
 */
public record CopiedColumn(
    Scan scan, InputColumn column, List<String> filters, Set<Hazard> hazards) {
  /** Why what holds for the attribute need not hold for the input's column. */
  public enum Hazard {
    /** A join, a limit or a computed condition drops rows. */
    DROPS_ROWS,
    /** It does so by this very column. */
    DROPS_BY_IT,
    MERGES_ROWS,
    /** An outer join adds rows in which it is NULL. */
    PADS_ROWS
  }

  /** None if the attribute is computed, and several above a union. */
  public static List<CopiedColumn> of(TrackedRel node, int attribute) {
    return trace(node, attribute, true);
  }

  private static List<CopiedColumn> trace(TrackedRel node, int at, boolean readsFilters) {
    if (node instanceof Scan scan) {
      return List.of(
          new CopiedColumn(
              scan, new InputColumn(scan.table(), scan.columns().get(at)), List.of(), Set.of()));
    } else if (node instanceof DropAttribute drop) {
      return trace(drop.input(), drop.kept().get(at), readsFilters);
    } else if (node instanceof FilterBoolean filter && at < filter.base().width()) {
      return trace(filter.base(), at, readsFilters).stream()
          .map(copy -> readsFilters ? copy.under(filter, at) : copy)
          .toList();
    } else if (node instanceof CrossProduct || node instanceof OuterJoin) {
      return joined(node, at, readsFilters);
    } else if (node instanceof Collapse collapse) {
      return dropped(
          trace(collapse.outer(), at, readsFilters), collapse.outerArguments().contains(at));
    } else if (node instanceof Limit limit) {
      return dropped(
          trace(limit.input(), at, readsFilters),
          limit.order().stream().anyMatch(key -> key.getFieldIndex() == at));
    } else if (node instanceof Aggregation grouped && at < grouped.groups().size()) {
      return trace(grouped.input(), grouped.groups().get(at), readsFilters).stream()
          .map(copy -> copy.with(Hazard.MERGES_ROWS))
          .toList();
    } else if (node instanceof UnionAll) {
      return node.children().stream()
          .flatMap(input -> trace(input, at, readsFilters).stream())
          .toList();
    }
    boolean onlyAdds =
        node instanceof Named
            || node instanceof AddAttribute
            || node instanceof AddBoolean
            || node instanceof Windowing;
    return onlyAdds && at < node.input().width()
        ? trace(node.input(), at, readsFilters)
        : List.of();
  }

  private static List<CopiedColumn> joined(TrackedRel join, int at, boolean readsFilters) {
    boolean isLeft = at < join.input().width();
    List<CopiedColumn> copies =
        trace(
            join.children().get(isLeft ? 0 : 1),
            isLeft ? at : at - join.input().width(),
            readsFilters);
    if (join instanceof OuterJoin outer) {
      boolean keepsAll =
          isLeft ? outer.type().generatesNullsOnRight() : outer.type().generatesNullsOnLeft();
      if (isLeft ? outer.type().generatesNullsOnLeft() : outer.type().generatesNullsOnRight()) {
        copies = copies.stream().map(copy -> copy.with(Hazard.PADS_ROWS)).toList();
      }
      return keepsAll
          ? copies
          : dropped(copies, ExpressionSql.columnsOf(outer.condition()).contains(at));
    }
    return dropped(copies, false);
  }

  private static List<CopiedColumn> dropped(List<CopiedColumn> copies, boolean byIt) {
    return copies.stream()
        .map(copy -> copy.with(byIt ? Hazard.DROPS_BY_IT : Hazard.DROPS_ROWS))
        .toList();
  }

  private CopiedColumn under(FilterBoolean filter, int at) {
    CopiedColumn copy = this;
    for (RexNode condition : RelOptUtil.conjunctions(filter.condition())) {
      Map<Integer, String> names = new HashMap<>();
      List<Integer> read = ExpressionSql.columnsOf(condition);
      for (int each : read) {
        List<CopiedColumn> origins = trace(filter.base(), each, false);
        if (origins.size() == 1 && origins.get(0).scan.equals(scan)) {
          names.put(each, Sql.name(origins.get(0).column.name()));
        }
      }
      copy =
          names.size() < read.size()
              ? copy.with(read.contains(at) ? Hazard.DROPS_BY_IT : Hazard.DROPS_ROWS)
              : new CopiedColumn(
                  scan,
                  column,
                  Sql.concat(
                      copy.filters,
                      new ExpressionSql(EmbeddedEngine.provider().dialect(), names::get)
                          .of(condition)),
                  copy.hazards);
    }
    return copy;
  }

  private CopiedColumn with(Hazard hazard) {
    return new CopiedColumn(
        scan, column, filters, ImmutableSet.<Hazard>builder().addAll(hazards).add(hazard).build());
  }
}
