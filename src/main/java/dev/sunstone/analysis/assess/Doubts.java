package dev.sunstone.analysis.assess;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.Detours.Detour;
import dev.sunstone.analysis.assess.Detours.FromPort;
import dev.sunstone.analysis.assess.Detours.FromTable;
import dev.sunstone.analysis.assess.Detours.Start;
import dev.sunstone.analysis.placement.PlannedPort;
import dev.sunstone.catalog.Table;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.frontend.Mentions;
import dev.sunstone.plan.InputColumn;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.Scan;
import dev.sunstone.problem.Doubt;
import dev.sunstone.problem.Problem;
import dev.sunstone.product.Output;
import dev.sunstone.source.GeneratedColumns;
import dev.sunstone.source.Source;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** Finds why a port cannot be assessed: the damage of today that its worlds do not hold. */
final class Doubts {
  private final Run run;
  private final Source source;
  private final ProductPlan flagged;
  private final Detours detours;
  private final DbtModels models;
  private final IdentityHashMap<Output, Boolean> damagedPorts = new IdentityHashMap<>();
  private final Set<Table> underWay = new HashSet<>();

  /** Takes the plan over the flags that were found. */
  Doubts(Run run, ProductPlan flagged, DbtModels models) {
    this.run = run;
    this.source = run.source();
    this.flagged = flagged;
    this.detours = new Detours(run);
    this.models = models;
  }

  List<Doubt> of(Reach port) {
    return Streams.concat(
            failingTests(
                start ->
                    start instanceof FromPort own
                        ? port.hasPort(source.entryOf(own.port()))
                        : port.has(((FromTable) start).table())),
            Maps.filterKeys(run.placement().staying().notRun(), port::hasPort).values().stream(),
            detours.into(port).stream()
                .filter(detour -> isDamaged(detour.start()))
                .map(Detour::doubt),
            GeneratedFlags.beside(port.plan()),
            models.increments(port).filter(any -> port.plan().isReached()),
            port.plan().nodes(Scan.class).stream()
                .flatMap(scan -> Stream.concat(unknownRows(scan), storedGenerated(scan))))
        .distinct()
        .toList();
  }

  /** A test that names no relation at all may be about any. */
  private Stream<Doubt> failingTests(Predicate<Start> isRead) {
    return run.placement().leftOut().binding().stream()
        .filter(
            entry ->
                entry.test().subjects().stream()
                    .anyMatch(
                        subject ->
                            Util.last(subject).isEmpty()
                                || detours
                                    .named(entry.scope(), subject)
                                    .filter(isRead)
                                    .isPresent()))
        .flatMap(entry -> entry.doubt().get().stream());
  }

  private boolean isDamaged(Start start) {
    return start instanceof FromPort port ? isDamaged(port) : isDamaged((FromTable) start);
  }

  private boolean isDamaged(FromTable from) {
    Table table = from.table();
    if (from.isAlias()) {
      return hasFlags(run.labels().of(table), from.reads());
    }
    if (!underWay.add(table)) {
      return false;
    }
    try {
      return (source.inputs().containsKey(table) && hasFlags(run.labels().of(table), from.reads()))
          || failingTests(start -> start instanceof FromTable own && own.table().equals(table))
              .findAny()
              .isPresent()
          || detours.into(table).stream().anyMatch(detour -> isDamaged(detour.start()));
    } finally {
      underWay.remove(table);
    }
  }

  private boolean hasFlags(LabelledTable table, Predicate<String> reads) {
    List<Integer> columns =
        Util.range(table.columns().size()).stream()
            .filter(column -> reads.test(new InputColumn(table, column).name()))
            .flatMap(
                column ->
                    Stream.concat(
                        Stream.of(column),
                        GeneratedColumns.madeFrom(table.table(), column).stream()))
            .toList();
    return flagged.flags().onRows(table) || !flagged.flags().among(table, columns).isEmpty();
  }

  /** A port that cannot be planned vouches for nothing. */
  private boolean isDamaged(FromPort from) {
    Output port = from.port();
    if (damagedPorts.putIfAbsent(port, false) == null) {
      try {
        PlannedPort planned = PlannedPort.of(source, run.planner(), flagged, from.scope(), port);
        source.copyAllOf(planned.reached());
        Reach reach =
            new Reach(
                new Mentions(source, planned.reached()), source.entryOf(port), planned.plan());
        damagedPorts.put(
            port,
            planned.plan().isReached()
                || !of(reach).isEmpty()
                || run.placement()
                    .staying()
                    .flagAny(reach::hasPort, run.checked(), run.placement()::testedKey));
      } catch (Problem failure) {
        failure.rethrowIfOutage();
        damagedPorts.put(port, true);
      }
    }
    return requireNonNull(damagedPorts.get(port));
  }

  /** Without a donor, only the cells that a check gives are known of a missed row. */
  private Stream<Doubt> unknownRows(Scan scan) {
    LabelledTable table = scan.table();
    Stream<Doubt> ofEmptyTable =
        table.missedRows().blindCheck().stream()
            .map(
                check ->
                    new Doubt(
                        "rows-unknown",
                        "%s has no rows, so check %s cannot tell how many groups are missing. Load them."
                            .formatted(table, check.name())));
    return Stream.concat(
        ofEmptyTable,
        table.missedRows().parts().stream()
            .filter(
                part ->
                    !part.gap().known().containsAll(scan.columns())
                        && !table.missedRows().haveDonors())
            .map(
                part ->
                    new Doubt(
                        "rows-unknown",
                        "check %s finds %s missing from %s, which has no sound row to tell what they hold. Load them."
                            .formatted(
                                part.gap().check().name(),
                                Numbers.count((double) part.count(), "row"),
                                table))));
  }

  /** A generated column that is read as it is stored feels only the flags that are on itself. */
  private Stream<Doubt> storedGenerated(Scan scan) {
    LabelledTable table = scan.table();
    return scan.columns().stream()
        .filter(
            column ->
                GeneratedColumns.isGenerated(table.table(), column)
                    && !source.generated().expanded(table.table()).contains(column))
        .flatMap(
            column ->
                GeneratedColumns.madeFrom(table.table(), column).stream()
                    .filter(
                        part ->
                            table.flaggedCells(part) > 0
                                && GeneratedFlags.occursUnflagged(
                                    table, table.flag(part), List.of(column)))
                    .map(
                        part ->
                            new Doubt(
                                "column-not-expanded",
                                "the generated column %s is read as it is stored, since %s, and so hides the flags on %s. Mend those cells, or keep the checks off it and write its expression in the ports."
                                    .formatted(
                                        new InputColumn(table, column),
                                        source.generated().whyStored(table.table(), column),
                                        new InputColumn(table, part)))));
  }
}
