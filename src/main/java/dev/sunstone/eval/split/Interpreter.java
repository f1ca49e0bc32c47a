package dev.sunstone.eval.split;

import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.UnionAll;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;

/**
 * The {@code split} method: wires a tracked plan's operators to their transforms, and runs them.
 */
public final class Interpreter {
  private final Engine engine;
  private final Budget budget;
  private final List<TableCheck> causes;
  private final Slots slots;

  /** A collapse weighs each of its inner source rows on its own. */
  private final Set<TrackedRel> matchedOneByOne = new HashSet<>();

  private Interpreter(Engine engine, Budget budget, List<TableCheck> causes) {
    this.slots = new Slots(engine);
    this.causes = causes;
    this.engine = engine;
    this.budget = budget;
  }

  /** The port's expected counts, as the tally of a single world. */
  public static Tally evaluate(Engine engine, Port port, Budget budget) {
    for (Scan scan : port.nodes(Scan.class)) {
      for (int column : scan.columns()) {
        if (!scan.table().table().travelsAsText(column)) {
          throw new Unsplittable(
              "`split` would lose the padding or the collation of "
                  + new InputColumn(scan.table(), column));
        }
      }
    }
    Flow flow = new Interpreter(engine, budget, List.of()).flow(port.input());
    PortTransform root = new PortTransform(port.shape(), flow.slots());
    return engine.overDrawnValues(
        () -> {
          flow.run(root);
          return root.tally();
        });
  }

  /**
   * Gives {@code sink} each way in which each of the port's rows may be, with those of the {@code
   * causes} behind it.
   */
  public static void list(
      Engine engine,
      Port port,
      Budget budget,
      List<TableCheck> causes,
      Consumer<PossibleRow> sink) {
    Flow flow = new Interpreter(engine, budget, causes).flow(port.input());
    RowListing root = new RowListing(port.shape(), flow.slots(), budget, sink);
    engine.overDrawnValues(
        () -> {
          flow.run(root);
          return true;
        });
  }

  /** An inner node's expected counts, with rows matched by identity. */
  public static Counts countsAt(Engine engine, TrackedRel node, Budget budget) {
    Flow flow = new Interpreter(engine, budget, List.of()).flow(node);
    Sum[] sums = Sum.several(4);
    return engine.overDrawnValues(
        () -> {
          flow.run(batch -> batch.forEach(tuple -> sums[countOf(tuple)].add(tuple.coef)));
          return new Counts(sums[0].value(), sums[1].value(), sums[2].value(), sums[3].value());
        });
  }

  private static int countOf(Tuple tuple) {
    return switch (tuple.type) {
      case FOUND -> tuple.tracksAny() ? 1 : 0;
      case MISSED -> 2;
      case EXTRA -> 3;
    };
  }

  private Flow flow(TrackedRel node) {
    if (node instanceof Scan || !node.isReached()) {
      return new Leaf(engine, slots, node, !matchedOneByOne.contains(node), budget, causes).flow();
    } else if (node instanceof Named) {
      return flow(node.input());
    } else if (node instanceof FilterBoolean filter
        && filter.base() instanceof CrossProduct product) {
      return steps(filter, product, join(product, filter.condition()));
    } else if (node instanceof CrossProduct product) {
      return join(product, product.getCluster().getRexBuilder().makeLiteral(true));
    } else if (node instanceof Collapse collapse) {
      return collapse.inner().isReached() ? collapse(collapse) : collapseAsTest(collapse);
    } else if (node instanceof UnionAll union) {
      return UnionTransform.of(
          slots, union.children().stream().map(this::flow).toList(), slots.typesOf(union));
    }
    return step(node, flow(node.input()));
  }

  /** Applies the operators above {@code base}, up to {@code top}, to the base's tuples. */
  private Flow steps(TrackedRel top, TrackedRel base, Flow tuples) {
    return top.equals(base) ? tuples : step(top, steps(top.input(), base, tuples));
  }

  private Flow step(TrackedRel node, Flow in) {
    if (node instanceof AddAttribute add) {
      RowFunction function = RowFunction.of(engine, slots, add, in.slots());
      return in.thenAdd(
          new AddAttributeTransform(function, add.added().flagged(), add.isTest(), budget),
          function.result());
    } else if (node instanceof AddBoolean add) {
      Slot result = spareSlot();
      return in.thenAdd(
          new AddBooleanTransform(add.isAnd(), in.at(add.operands()), result), result);
    } else if (node instanceof FilterBoolean) {
      return in.then(new FilterBooleanTransform(Util.last(in.slots())), in.slots());
    } else if (node instanceof DropAttribute drop) {
      return keep(in, in.at(drop.kept()));
    }
    throw new Unsplittable("`split` does not cover " + node.operator());
  }

  private Flow join(CrossProduct product, RexNode condition) {
    Flow left = flow(product.input());
    Flow right = flow(product.right());
    List<Slot> both = Sql.concat(left.slots(), right.slots());
    boolean holdsRight = product.right().mostInputRows() <= product.input().mostInputRows();
    HashJoin join = new HashJoin(product, condition, both, holdsRight, budget);
    return new Flow(
        both,
        sink -> {
          (holdsRight ? right : left).run(join::hold);
          Consumer<List<Tuple>> cancellable = sink.andThen(pairs -> engine.activity().check());
          (holdsRight ? left : right).run(batch -> join.probe(batch, cancellable));
        });
  }

  private Flow collapse(Collapse collapse) {
    Flow outer = flow(collapse.outer());
    collapse.inner().nodes().forEach(matchedOneByOne::add);
    Flow inner = flow(collapse.inner());
    List<Slot> both = Sql.concat(outer.slots(), inner.slots());
    HashJoin join = new HashJoin(collapse.pairs(), collapse.condition(), both, true, budget);
    Deque<List<Tuple>> waiting = new ArrayDeque<>();
    Flow matches =
        steps(
            collapse.input(), collapse.pairs(), new Flow(both, sink -> sink.accept(waiting.pop())));
    Flow.Transform condition =
        pairs -> {
          List<Tuple> kept = new ArrayList<>();
          waiting.push(pairs);
          matches.run(kept::addAll);
          return kept;
        };
    Flow collapsed =
        outer.then(
            new CollapseTransform(join, condition, spareSlot(), collapse.negated()), outer.slots());
    return new Flow(
        outer.slots(),
        sink -> {
          inner.run(join::hold);
          collapsed.run(sink);
        });
  }

  /** With no flags on the inner side, the whole sub-query is one function of the outer cells. */
  private Flow collapseAsTest(Collapse collapse) {
    Flow outer = flow(collapse.outer());
    RowFunction test = RowFunction.of(engine, slots, collapse, outer.slots());
    boolean readsFlags = !Collections.disjoint(collapse.outerArguments(), collapse.flagged());
    Flow tested =
        outer.thenAdd(new AddAttributeTransform(test, readsFlags, true, budget), test.result());
    return keep(
        tested.then(new FilterBooleanTransform(test.result()), tested.slots()), outer.slots());
  }

  private static Flow keep(Flow in, List<Slot> kept) {
    return in.then(
        new DropAttributeTransform(
            in.slots().stream().filter(slot -> !kept.contains(slot)).toList()),
        kept);
  }

  private Slot spareSlot() {
    return slots.add(() -> ColumnType.BOOLEAN, null, List.of());
  }
}
