package dev.sunstone.plan;

import com.google.common.graph.Traverser;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.scalar.SourceAggregate;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.Util;

/** Follows the single rows of one table up a plan, as far as the figures that they add to. */
public final class RowTrace {
  private final LabelledTable table;
  private final List<TableCheck> checks;
  private final AttributeTypes types;
  private final Map<TrackedRel, Boolean> reached = new HashMap<>();

  /**
   * The last node at which the rows can be told apart.
   *
   * @param groups the attributes that say which figure a row adds to
   * @param amounts what it adds to each column of figures
   */
  public record End(TrackedRel node, List<Integer> groups, List<Amount> amounts) {}

  /** The value of an attribute, or 1 if it is only counted. With none, the row is counted. */
  public record Amount(Optional<Integer> attribute, boolean isCounted, Optional<Integer> filter) {
    static final Amount ROW = new Amount(Optional.empty(), true, Optional.empty());
  }

  /** The checks tell which numbers are identifiers. */
  public RowTrace(LabelledTable table, List<TableCheck> checks) {
    this.table = table;
    this.checks = checks;
    this.types = new AttributeTypes(table.engine());
  }

  /** Whether some of a node's rows each come from one row of the table. */
  public boolean reaches(TrackedRel node) {
    Boolean known = reached.get(node);
    if (known == null) {
      known =
          node instanceof Scan scan
              ? scan.table().equals(table)
              : passedOn(node).stream().anyMatch(this::reaches);
      reached.put(node, known);
    }
    return known;
  }

  /** Each place in a port's plan at which the rows merge with others, or come out. */
  public List<End> ends(Port port) {
    List<End> ends = new ArrayList<>();
    for (TrackedRel reader : Traverser.forGraph(RowTrace::inputs).depthFirstPreOrder(port)) {
      for (TrackedRel input : inputs(reader)) {
        boolean isEnd = reader instanceof Aggregation || !passedOn(reader).contains(input);
        if (isEnd && hasNewShares(input)) {
          ends.add(reader instanceof Aggregation sums ? under(sums) : under(reader, input));
        }
      }
    }
    return ends;
  }

  /** Above an aggregate, a row's share is the same as below it until a join repeats the row. */
  private boolean hasNewShares(TrackedRel node) {
    boolean isSource =
        node instanceof Scan || node instanceof CrossProduct || node instanceof OuterJoin;
    return reaches(node)
        && !(node instanceof Aggregation)
        && (isSource || passedOn(node).stream().anyMatch(this::hasNewShares));
  }

  /** The pairs under a collapse only show how it matches. */
  private static List<TrackedRel> inputs(TrackedRel node) {
    return node instanceof Collapse collapse
        ? List.of(collapse.outer(), collapse.inner())
        : node.children();
  }

  /**
   * The inputs whose rows an operator hands on, each apart from the others. A GROUP BY does so with
   * a row that is alone in its group, as in a lookup.
   */
  private static List<TrackedRel> passedOn(TrackedRel node) {
    if (node instanceof Collapse collapse) {
      return List.of(collapse.outer());
    }
    boolean isEnd =
        (node instanceof Aggregation sums
                && (sums.groups().isEmpty() || sums.groupingSets().size() > 1))
            || node instanceof SetOperation
            || node instanceof Opaque
            || node instanceof Unnest
            || node instanceof Port;
    return isEnd ? List.of() : node.children();
  }

  /** Every aggregate of a number is taken for its sum, and any other for a count. */
  private End under(Aggregation node) {
    Set<Integer> numbers = numbers(node.input());
    List<Amount> amounts = new ArrayList<>();
    for (AggregateCall call : node.calls()) {
      Optional<Integer> read =
          Sql.concat(call.getArgList(), call.getCollation().getKeys()).stream()
              .min(Comparator.comparing(attribute -> !numbers.contains(attribute)));
      boolean isCounted =
          read.filter(numbers::contains).isEmpty()
              || SourceAggregate.functionName(call.getAggregation()).equals("count");
      amounts.add(new Amount(read, isCounted, Optional.of(call.filterArg).filter(at -> at >= 0)));
    }
    return new End(
        node.input(),
        node.groups(),
        amounts.isEmpty() ? List.of(Amount.ROW) : amounts.stream().distinct().toList());
  }

  private End under(TrackedRel reader, TrackedRel input) {
    List<Integer> all = Util.range(input.width());
    List<Integer> read =
        reader instanceof Opaque opaque
            ? all.stream()
                .filter(at -> opaque.sql().mentions().has(input.attributes().get(at).name()))
                .toList()
            : all;
    Set<Integer> numbers =
        reader instanceof Port port ? Set.copyOf(port.shape().measured()) : numbers(input);
    List<Amount> amounts =
        read.stream()
            .filter(numbers::contains)
            .map(at -> new Amount(Optional.of(at), false, Optional.empty()))
            .toList();
    return new End(
        input,
        read.stream().filter(at -> !numbers.contains(at)).toList(),
        amounts.isEmpty() ? List.of(Amount.ROW) : amounts);
  }

  private Set<Integer> numbers(TrackedRel node) {
    List<ValueType> own = types.of(node);
    Set<Integer> identifiers = Identifiers.of(node, checks);
    return Util.range(node.width()).stream()
        .filter(at -> own.get(at).type().isNumeric() && !identifiers.contains(at))
        .collect(Collectors.toSet());
  }
}
