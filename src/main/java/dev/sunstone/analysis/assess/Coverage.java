package dev.sunstone.analysis.assess;

import dev.sunstone.analysis.placement.Moved;
import dev.sunstone.analysis.placement.OnPort;
import dev.sunstone.catalog.Table;
import dev.sunstone.frontend.Definition;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.plan.ColumnLineage;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Pair;

/**
 * The source columns that can change a port's rows or cells, and those of them that no check can
 * flag, as {@code table.column}.
 *
 * @param unreviewed those outside a key that no review sheet has
 */
public record Coverage(
    SortedSet<String> read, SortedSet<String> unchecked, SortedSet<String> unreviewed) {
  /**
   * The check that a type implies is known to find anything only once the checks {@code haveRun}.
   */
  static Coverage of(Run run, TrackedRel plan, boolean haveRun) {
    Coverage coverage = new Coverage(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
    Set<Definition> ports =
        plan.nodes(Named.class).stream().map(Named::definition).collect(Collectors.toSet());
    Set<Pair<Table, Integer>> guarded =
        run.placement().onPorts().stream()
            .filter(check -> ports.contains(check.port().definition()))
            .flatMap(OnPort::guarded)
            .collect(Collectors.toSet());
    columnsRead(run, plan)
        .forEach(
            column -> {
              coverage.read.add(name(column));
              if (haveRun
                  && !column.table().key().contains(column.position())
                  && column
                      .table()
                      .review()
                      .filter(review -> review.covers(column.position()))
                      .isEmpty()) {
                coverage.unreviewed.add(name(column));
              }
              if (!(haveRun && column.table().review().isPresent())
                  && !guarded.contains(Pair.of(column.table().table(), column.position()))
                  && column.table().tableChecks().stream()
                      .noneMatch(
                          check ->
                              check.columns().contains(column.position())
                                  && !(haveRun && check.looksAtNothing())
                                  && (run.placement()
                                          .originOf(check)
                                          .map(Moved::canFail)
                                          .orElse(true)
                                      || (haveRun && check.flagged() > 0))
                                  && (!check.isImplied() || (haveRun && check.flagged() > 0)))) {
                coverage.unchecked.add(name(column));
              }
            });
    return coverage;
  }

  public static Stream<InputColumn> columnsRead(Run run, TrackedRel plan) {
    ColumnLineage lineage = ColumnLineage.of(plan);
    return Stream.concat(
            Stream.concat(
                    lineage.rows().stream(), lineage.attributes().stream().flatMap(Set::stream))
                .map(ColumnLineage.Origin::column),
            plan.nodes(Scan.class).stream()
                .map(Scan::table)
                .filter(table -> !table.isPort())
                .distinct()
                .flatMap(table -> new InputFilters(run).columnsChoosing(table).stream()))
        .distinct();
  }

  /** Of all these ports together. */
  public static Coverage of(List<PortResult> ports) {
    Coverage all = new Coverage(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
    ports.stream()
        .flatMap(port -> Stream.ofNullable(port.coverage()))
        .forEach(
            own -> {
              all.read.addAll(own.read);
              all.unchecked.addAll(own.unchecked);
              all.unreviewed.addAll(own.unreviewed);
            });
    return all;
  }

  static String name(InputColumn column) {
    Table table = column.table().table();
    return table.upstream().map(product -> product + "/").orElse("")
        + CaseTwins.plain(table.fullName())
        + "."
        + column.name();
  }
}
