package dev.sunstone.plan;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides whether {@code split} covers a plan, and whether its counts would be exact. */
public final class Exactness {
  private static final Set<Class<?>> COVERED =
      Set.of(
          Port.class,
          Named.class,
          Scan.class,
          AddAttribute.class,
          AddBoolean.class,
          FilterBoolean.class,
          DropAttribute.class,
          CrossProduct.class,
          Collapse.class,
          UnionAll.class);

  /** The interpreter computes a shared node for each of its readers. */
  private static final int MOST_NODES = 5000;

  private Exactness() {}

  /** Whether the plan, as a tree, is small enough for {@code split}, and to be looked at here. */
  public static boolean isSmall(Port port) {
    return port.treeSize() <= MOST_NODES;
  }

  /**
   * Whether two functions read one flagged cell, which the optimiser might merge if they were in
   * one query.
   */
  public static boolean splitsTwice(Port port) {
    return CellReads.doubt(port).isPresent();
  }

  /** The lowest operator that a flag reaches and that {@code split} has no rule for. */
  public static Optional<TrackedRel> uncovered(Port port) {
    return Streams.findLast(
        port.nodes().filter(node -> node.isReached() && !COVERED.contains(node.getClass())));
  }

  /** Why {@code split} may be wrong on a plan that it covers, or nothing if it is exact. */
  public static Optional<String> doubt(Port port) {
    if (!port.isReached()) {
      return Optional.empty();
    }
    return CellReads.doubt(port)
        .or(() -> first(port.nodes(CrossProduct.class), Exactness::meetsItself))
        .or(() -> first(port.nodes(Collapse.class), Exactness::dependentMatches))
        .or(() -> unidentifiedRows(port));
  }

  private static <T> Optional<String> first(List<T> nodes, Function<T, Optional<String>> doubt) {
    return nodes.stream().flatMap(node -> doubt.apply(node).stream()).findFirst();
  }

  private static Optional<String> meetsItself(CrossProduct product) {
    return flaggedTables(product.input()).stream()
        .filter(flaggedTables(product.right())::contains)
        .findFirst()
        .map(table -> "table " + table + " has flags and meets itself");
  }

  private static Optional<String> dependentMatches(Collapse collapse) {
    if (!collapse.inner().isReached()) {
      return Optional.empty();
    }
    Optional<Attribute> flaggedOuter =
        collapse.attributes(collapse.outerArguments()).stream()
            .filter(Attribute::flagged)
            .findFirst();
    if (flaggedOuter.isPresent()) {
      return Optional.of(
          "a sub-query with flags is matched on the flagged " + flaggedOuter.get().name());
    }
    Dependencies dependencies = new Dependencies(true);
    Dependencies.Rows outer = dependencies.of(collapse.outer());
    Dependencies.Rows inner = dependencies.of(collapse.inner());
    dependencies.equate(
        Dependencies.both(outer, inner), collapse.condition(), collapse.pairs().attributes());
    List<LabelledTable> tables = flaggedTables(collapse.inner());
    Predicate<Integer> fixesMatch =
        row ->
            dependencies.determines(
                Sets.union(outer.identities(), Set.of(row)), inner.identities());
    Predicate<Scan> inOneMatch =
        scan ->
            Collections.frequency(tables, scan.table()) == 1
                && dependencies.identity(scan).filter(fixesMatch).isPresent();
    return collapse.inner().nodes(Scan.class).stream()
        .filter(scan -> scan.isReached() && !inOneMatch.test(scan))
        .findFirst()
        .map(
            scan ->
                "several matches of a sub-query may rest on one flagged row of " + scan.table());
  }

  private static Optional<String> unidentifiedRows(Port port) {
    // With only extra rows, or only missed ones, one result is a part of the other, whatever the
    // key.
    List<Scan> scans = port.nodes(Scan.class);
    boolean isOneSided =
        scans.stream().allMatch(scan -> scan.flagged().isEmpty())
            && (scans.stream().noneMatch(scan -> scan.table().hasExtraRows())
                || scans.stream().allMatch(scan -> scan.table().missedRows().count() == 0))
            && port.nodes(Collapse.class).stream()
                .noneMatch(collapse -> collapse.negated() && collapse.inner().isReached());
    List<Integer> exactKey =
        port.shape().key().stream()
            .filter(i -> port.shape().tolerance(i).equals(Tolerance.NONE))
            .toList();
    if (isOneSided || Dependencies.identify(exactKey, port.input())) {
      return Optional.empty();
    }
    return Optional.of(
        "the key ("
            + Sql.list(port.shape().keyNames())
            + ") does not identify the source rows through unflagged, verified keys");
  }

  /** A table is listed once for each way in which it is read. */
  private static List<LabelledTable> flaggedTables(TrackedRel node) {
    return node instanceof Scan scan && scan.isReached()
        ? List.of(scan.table())
        : node.children().stream().flatMap(child -> flaggedTables(child).stream()).toList();
  }
}
