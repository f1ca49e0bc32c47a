package dev.sunstone.analysis.explain;

import dev.sunstone.analysis.assess.Damage;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.Estimator;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Notes;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.analysis.assess.Splitting;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.split.Budget;
import dev.sunstone.eval.split.Interpreter;
import dev.sunstone.eval.split.Unsplittable;
import dev.sunstone.frontend.scalar.Unplannable;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds a port's explanation: its tracked plan, with the four counts at each node. */
public final class Explainer {
  private final Function<TrackedRel, Found> evaluate;
  private final IdentityHashMap<TrackedRel, Found> known = new IdentityHashMap<>();
  private final Map<TrackedRel, Integer> shown = new HashMap<>();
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

  public static PlanNode withoutCounts(Port port) {
    return new Explainer(node -> Found.none("the plan was not run")).describe(port);
  }

  /** Where {@code rerun} only stands in for an opaque root, the nodes below that can be counted. */
  public static PlanNode of(EstimatedPort port) {
    Measurement measured = port.measurement();
    boolean isSplit = port.isSplit() && !measured.reason().equals(Splitting.EXACT_UNFOLDED);
    Function<TrackedRel, List<Counts>> countsAt =
        node ->
            isSplit && node.isReached()
                ? List.of(Interpreter.countsAt(port.run().engine(), node, Budget.utmost()))
                : port.samplers().worlds().countsAt(node);
    boolean seesNothing =
        port.isRerun()
            && Estimator.opaqueRoot(port.plan())
                .filter(root -> root.sql().reason().equals(measured.reason()))
                .isEmpty();
    if (!isSplit && !seesNothing) {
      port.samplers().worlds().announce(toCount(port.plan()));
    }
    return new Explainer(
            node ->
                seesNothing
                    ? Found.none("`rerun` runs the port's SQL whole, and sees nothing inside it")
                    : evaluate(node, countsAt))
        .describe(port.plan(), measured.counts());
  }

  /** The nodes whose counts do not follow from others', in the order in which they are needed. */
  private static List<TrackedRel> toCount(Port port) {
    List<TrackedRel> nodes = new ArrayList<>();
    Explainer dry =
        new Explainer(
            node -> {
              nodes.add(node);
              return Found.none("it is only listed");
            });
    dry.known.put(port, Found.none("it is known"));
    dry.describe(port);
    return nodes;
  }

  private static Found evaluate(TrackedRel node, Function<TrackedRel, List<Counts>> countsAt) {
    try {
      return Found.of(countsAt.apply(node));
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

  private PlanNode describe(Port port, Counts counts) {
    known.put(port, Found.of(List.of(counts)));
    return describe(port);
  }

  private PlanNode describe(TrackedRel node) {
    int id = nodes++;
    String name =
        node instanceof Port port
            ? port.name()
            : node instanceof Named named ? named.definition().title().name() : null;
    Optional<Counts> counts = mean(node);
    Integer earlier = shown.putIfAbsent(node, id);
    List<PlanNode> inputs = List.of();
    String note = null;
    Set<Damage> arising = Set.of();
    if (earlier == null) {
      // The root stands for its port's named node too.
      TrackedRel above = node instanceof Port && node.input() instanceof Named own ? own : node;
      found(above);
      inputs = above.children().stream().map(this::describe).toList();
      note =
          counts
              .flatMap(own -> new Notes(node, own, this::mean).sentence())
              .orElse(found(node).whyNone());
      arising = counts.map(own -> Damage.arisingAt(node, own, this::mean)).orElse(Set.of());
    }
    return new PlanNode(
        id,
        node,
        node.operator(),
        node.detail(),
        name,
        counts.orElse(null),
        note,
        arising,
        earlier,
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
      } else if (node instanceof Named) {
        // Its rows may be stored, so it costs less to count than its input.
        counts =
            node.input() instanceof CrossProduct || node.input() instanceof Named
                ? found(node.input())
                : evaluate.apply(node);
        TrackedRel below = node.input();
        while (!(below instanceof CrossProduct)
            && known.putIfAbsent(below, counts) == null
            && keepsCounts(below)) {
          below = below.input();
        }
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
