package dev.sunstone.analysis.blame;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.CellErrors;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Remainder;
import dev.sunstone.eval.compare.Tally;
import dev.sunstone.plan.ColumnLineage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One port today and after each check's repair, on the same worlds. */
final class PortRepairs {
  private final EstimatedPort port;
  private final Map<TableCheck, List<Integer>> figures;
  private final ListMultimap<TableCheck, Remainder.Left> worlds = ArrayListMultimap.create();
  private final List<Counts> today;
  private final List<CellErrors> todaysCells;

  PortRepairs(EstimatedPort port) {
    this.port = port;
    ColumnLineage lineage = ColumnLineage.of(port.plan());
    this.figures = Maps.toMap(port.causes(), check -> port.figuresReachedBy(check, lineage));
    Measurement measured = port.measurement();
    Tally tally =
        figures.isEmpty()
            ? new Tally(0, List.of(measured.counts()), List.of(), false)
            : measured.worlds().isEmpty()
                ? port.sampler().evaluate(port.run().engine(), port.shape(), done -> {}).tally()
                : new Tally(measured.rows(), measured.worlds(), measured.sampledCells(), false);
    this.today = tally.worlds();
    this.todaysCells = tally.cells();
    if (figures.size() > 1) {
      Sampler sampler = port.sampler();
      sampler.batches().forEach(batch -> compare(sampler, batch));
    }
  }

  boolean isReachedBy(TableCheck check) {
    return figures.containsKey(check);
  }

  Counts today() {
    return Counts.mean(today);
  }

  /** The repair of the only check that reaches a port is the whole repair. */
  Counts after(TableCheck check) {
    if (!isReachedBy(check)) {
      return today();
    }
    return Counts.mean(
        figures.size() == 1
            ? today.stream()
                .map(world -> new Counts(world.found() + world.missed(), 0, 0, 0))
                .toList()
            : worlds.get(check).stream().map(Remainder.Left::counts).toList());
  }

  /**
   * The fall in each column's relative error. The worlds give the share that goes, of an error that
   * {@code split} knows exactly.
   */
  Map<String, Double> falls(TableCheck check) {
    Map<String, Double> falls = new LinkedHashMap<>();
    Set<Integer> reached = Set.copyOf(figures.getOrDefault(check, List.of()));
    for (Measurement.ColumnResult column : port.measurement().columns()) {
      Double error = column.relativeError();
      if (error != null && reached.contains(column.position())) {
        falls.put(column.name(), error * shareRemoved(check, column.position()));
      }
    }
    return falls;
  }

  private double shareRemoved(TableCheck check, int column) {
    if (figures.size() == 1) {
      return 1;
    }
    if (!isOff(column)) {
      return 0;
    }
    CellErrors before = todaysCells.get(column);
    CellErrors after =
        worlds.get(check).stream()
            .map(world -> requireNonNull(world.changes().get(column)))
            .reduce(before, CellErrors::plus);
    double left =
        (after.difference() / after.magnitude()) / (before.difference() / before.magnitude());
    // Sums in two orders leave a trace of an error that has gone, or of a change that is none.
    return Double.isFinite(left) ? Math.rint(1e9 * (1 - Math.max(0, left))) / 1e9 + 0.0 : 0;
  }

  private boolean isOff(int column) {
    return todaysCells.get(column).difference() > 0;
  }

  private List<Integer> sized(Collection<TableCheck> checks) {
    return checks.stream()
        .flatMap(check -> requireNonNull(figures.get(check)).stream())
        .distinct()
        .filter(this::isOff)
        .sorted()
        .toList();
  }

  private void compare(Sampler sampler, Batch batch) {
    List<TableCheck> causes = List.copyOf(figures.keySet());
    List<Counts> counts = today.subList(batch.skipped(), batch.skipped() + batch.count());
    sampler.read(
        batch,
        whole -> {
          try (Remainder remainder =
              new Remainder(port.run().engine(), port.shape(), whole, counts, sized(causes))) {
            sampler.read(
                batch.forEachOf(causes, sampler.bits()),
                (part, rows) -> {
                  List<Remainder.Left> left =
                      remainder.after(part.masks(), rows, sized(part.apart()));
                  part.apart()
                      .forEach(
                          check ->
                              worlds.putAll(
                                  check,
                                  left.subList(
                                      part.offset(check), part.offset(check) + part.count())));
                });
          }
        });
  }
}
