package dev.sunstone.assess;

import dev.sunstone.count.Counts;
import dev.sunstone.count.Shape;
import dev.sunstone.engine.Engine;
import dev.sunstone.parse.Unplannable;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import dev.sunstone.split.Budget;
import dev.sunstone.split.Interpreter;
import dev.sunstone.split.Unsplittable;
import dev.sunstone.worlds.Lowering;
import dev.sunstone.worlds.Worlds;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds a port's explanation: its tracked plan, with the four counts at each node. */
final class Explainer {
  private final Function<TrackedRel, Found> evaluate;
  private final IdentityHashMap<TrackedRel, Found> known = new IdentityHashMap<>();
  private int nodes;

  /** A node's counts in each world, or else the reason that it has none. */
  private record Found(List<Counts> worlds, @Nullable String whyNone) {
    static Found of(List<Counts> worlds) {
      return new Found(worlds, null);
    }

    static Found none(String reason) {
      return new Found(List.of(), "No counts: " + reason);
    }
  }

  private Explainer(Function<TrackedRel, Found> evaluate) {
    this.evaluate = evaluate;
  }

  static PlanNode withoutCounts(Port port) {
    return new Explainer(node -> Found.none("the plan was not run")).describe(port);
  }

  /** The explanation of a port that has no plan. */
  static PlanNode root(String name, Shape shape, @Nullable Counts counts, String whyNoPlan) {
    return new PlanNode(
        0,
        "Port",
        Port.detail(name, shape),
        counts,
        "There is no plan to show: " + whyNoPlan,
        Set.of(),
        List.of());
  }

  static PlanNode of(Port port, Measurement measurement, Engine engine, Worlds worlds) {
    boolean split = measurement.method().equals(Method.SPLIT.toString());
    Explainer explainer =
        new Explainer(
            measurement.method().equals(Method.RERUN.toString())
                ? node ->
                    Found.none("`rerun` runs the port's SQL whole, and sees nothing inside it")
                : node -> evaluate(node, split, engine, worlds));
    explainer.known.put(port, Found.of(List.of(measurement.counts())));
    return explainer.describe(port);
  }

  private static Found evaluate(TrackedRel node, boolean split, Engine engine, Worlds worlds) {
    try {
      if (!node.isReached()) {
        long rows = engine.count(engine.view(Lowering.observed(engine, node)));
        return Found.of(List.of(new Counts((double) rows, 0, 0, 0)));
      }
      return Found.of(
          split
              ? List.of(Interpreter.countsAt(engine, node, Budget.utmost()))
              : worlds.countsAt(node));
    } catch (Unsplittable e) {
      return Found.none(e.reason());
    } catch (Unplannable e) {
      return Found.none(e.reason());
    } catch (Problem failure) {
      failure.rethrowIfOfSource();
      // A node alone can fail on rows that a filter above it would have spared it.
      return Found.none("this step fails when it runs alone (" + failure.getMessage() + ")");
    }
  }

  private PlanNode describe(TrackedRel node) {
    int id = nodes++;
    List<PlanNode> inputs = node.children().stream().map(this::describe).toList();
    Optional<Counts> counts = mean(node);
    String note =
        counts
            .flatMap(own -> new Notes(node, own, this::mean).sentence())
            .orElse(found(node).whyNone());
    return new PlanNode(
        id,
        node.operator(),
        node.detail(),
        counts.orElse(null),
        note,
        counts.map(own -> Damage.arisingAt(node, own, this::mean)).orElse(Set.of()),
        inputs);
  }

  private Optional<Counts> mean(TrackedRel node) {
    return Optional.of(found(node).worlds()).filter(worlds -> !worlds.isEmpty()).map(Counts::mean);
  }

  private Found found(TrackedRel node) {
    Found counts = known.get(node);
    if (counts == null) {
      if (node instanceof CrossProduct product) {
        counts = times(found(product.input()), found(product.right()));
      } else {
        counts = keepsCounts(node) ? found(node.input()) : evaluate.apply(node);
      }
      known.put(node, counts);
    }
    return counts;
  }

  /** An added cell can be wrong only in a row that already has a wrong cell. */
  private static boolean keepsCounts(TrackedRel node) {
    if (node instanceof DropAttribute drop) {
      boolean dropsOnlySteps =
          drop.input() instanceof FilterBoolean filter
              && drop.kept().containsAll(Util.range(filter.base().width()));
      return dropsOnlySteps || drop.dropped().stream().noneMatch(Attribute::flagged);
    }
    return node instanceof AddAttribute || node instanceof AddBoolean;
  }

  /**
   * A product is never formed: its counts come from arithmetic. One entry stands for every world.
   */
  private static Found times(Found one, Found other) {
    List<Counts> left = one.worlds();
    List<Counts> right = other.worlds();
    if (left.isEmpty() || right.isEmpty()) {
      return left.isEmpty() ? one : other;
    }
    return Found.of(
        IntStream.range(0, Math.max(left.size(), right.size()))
            .mapToObj(world -> left.get(world % left.size()).times(right.get(world % right.size())))
            .toList());
  }
}
