package dev.sunstone.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.Pair;

/**
 * Rewrites a projection: its window functions, an {@link AddAttribute} for each expression, a drop.
 */
final class Projection {
  private final Project project;
  private final Map<RexNode, Integer> positions = new HashMap<>();
  private TrackedRel top;

  private Projection(Project project, TrackedRel input) {
    this.project = project;
    this.top = input;
  }

  static TrackedRel of(Project project, TrackedRel input) {
    return new Projection(project, input).rewrite();
  }

  private TrackedRel rewrite() {
    addWindows();
    List<Integer> kept = new ArrayList<>();
    List<Attribute> attributes = new ArrayList<>();
    for (Pair<RexNode, String> item : project.getNamedProjects()) {
      int position = position(RexUtil.removeCast(item.left), item.right);
      Attribute attribute = top.attributes().get(position);
      Optional<String> alias =
          item.left instanceof RexInputRef carried
              ? Aliases.of(
                  item.right,
                  project.getInput().getRowType().getFieldNames().get(carried.getIndex()))
              : Aliases.of(item.right);
      kept.add(position);
      attributes.add(alias.map(attribute::named).orElse(attribute));
    }
    return DropAttribute.keep(top, kept, attributes);
  }

  private int position(RexNode expression, String name) {
    RexNode function =
        expression.accept(
            new RexShuttle() {
              @Override
              public RexNode visitOver(RexOver over) {
                return new RexInputRef(requireNonNull(positions.get(over)), over.getType());
              }
            });
    if (function instanceof RexInputRef carried) {
      return carried.getIndex();
    }
    return positions.computeIfAbsent(
        function,
        absent -> {
          top = AddAttribute.value(top, function, Aliases.of(name));
          return top.width() - 1;
        });
  }

  private void addWindows() {
    Map<Set<RexNode>, Map<RexOver, Optional<String>>> byPartition = new LinkedHashMap<>();
    for (Pair<RexNode, String> item : project.getNamedProjects()) {
      item.left.accept(
          new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
              byPartition
                  .computeIfAbsent(
                      Set.copyOf(over.getWindow().partitionKeys), absent -> new LinkedHashMap<>())
                  .putIfAbsent(
                      over, over.equals(item.left) ? Aliases.of(item.right) : Optional.empty());
              return over;
            }
          });
    }
    for (Map<RexOver, Optional<String>> calls : byPartition.values()) {
      int position = top.width();
      for (RexOver call : calls.keySet()) {
        positions.put(call, position++);
      }
      top = new Windowing(top, calls);
    }
  }
}
