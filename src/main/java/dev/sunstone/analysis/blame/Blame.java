package dev.sunstone.analysis.blame;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.ProductQuality;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.Sampler;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.Remainder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Ranks checks by their gain. Each repair gets one more world for each check, in which only that
 * check's cells are repaired, and which is compared with the whole repair.
 */
public final class Blame {
  private final Map<String, Counts> today = new HashMap<>();
  private final Map<String, Map<TableCheck, Counts>> mended = new HashMap<>();

  public void add(EstimatedPort port) {
    List<TableCheck> causes = port.causes();
    Map<TableCheck, List<Counts>> after = new HashMap<>();
    List<Counts> before = new ArrayList<>();
    if (!causes.isEmpty()) {
      Sampler sampler = port.sampler();
      for (Batch batch : sampler.batches()) {
        List<Counts> counts = observed(port, sampler, batch);
        before.addAll(counts);
        compare(
            port,
            sampler,
            batch,
            counts,
            (check, left) ->
                after.computeIfAbsent(check, absent -> new ArrayList<>()).addAll(left));
      }
    }
    today.put(
        port.query().name(), causes.isEmpty() ? port.measurement().counts() : Counts.mean(before));
    mended.put(port.query().name(), Map.copyOf(Maps.transformValues(after, Counts::mean)));
  }

  /** The checks in falling order of gain. */
  public List<Gain> gains(Run run, List<PortResult> ports) {
    Double base = ProductQuality.mean(ports, port -> requireNonNull(today.get(port.name())));
    List<Gain> gains = new ArrayList<>();
    for (TableCheck check : run.checks()) {
      Map<String, Double> byPort = new LinkedHashMap<>();
      for (PortResult port : ports) {
        if (mended.getOrDefault(port.name(), Map.of()).containsKey(check)) {
          byPort.put(
              port.name(),
              quality(counts(port, check)) - quality(requireNonNull(today.get(port.name()))));
        }
      }
      Double quality = ProductQuality.mean(ports, port -> counts(port, check));
      Double gain = base == null ? null : Objects.requireNonNullElse(quality, 1.0) - base;
      check.count().ifPresent(count -> gains.add(new Gain(count, gain, byPort)));
    }
    return gains.stream()
        .sorted(
            Comparator.<Gain>comparingDouble(each -> each.gain() == null ? 0 : -each.gain())
                .thenComparing(each -> -each.check().flagged()))
        .toList();
  }

  private Counts counts(PortResult port, TableCheck check) {
    return mended
        .getOrDefault(port.name(), Map.of())
        .getOrDefault(check, requireNonNull(today.get(port.name())));
  }

  /** A port that should be empty, and is, has nothing wrong. */
  private static double quality(Counts counts) {
    return Objects.requireNonNullElse(counts.quality(), 1.0);
  }

  /** The observed result's counts against a batch's repairs, which the estimate mostly has. */
  private static List<Counts> observed(EstimatedPort port, Sampler sampler, Batch batch) {
    List<Counts> known = port.measurement().worlds();
    if (!known.isEmpty()) {
      return known.subList(batch.skipped(), batch.skipped() + batch.count());
    }
    List<Counts> counts = new ArrayList<>();
    sampler.read(
        batch,
        rows ->
            counts.addAll(
                Comparison.counting(port.run().engine(), port.shape(), batch.masks())
                    .counts(rows)));
    return counts;
  }

  /**
   * Gives {@code left} each check's counts in the batch's repairs, once its cells alone are mended.
   */
  private static void compare(
      EstimatedPort port,
      Sampler sampler,
      Batch batch,
      List<Counts> today,
      BiConsumer<TableCheck, List<Counts>> left) {
    List<TableCheck> causes = port.causes();
    if (causes.size() == 1) {
      left.accept(
          causes.get(0),
          today.stream()
              .map(world -> new Counts(world.found() + world.missed(), 0, 0, 0))
              .toList());
      return;
    }
    sampler.read(
        batch,
        whole -> {
          try (Remainder remainder =
              new Remainder(port.run().engine(), port.shape(), whole, today)) {
            sampler.read(
                batch.forEachOf(causes, sampler.bits()),
                (part, rows) -> {
                  List<Counts> counts = remainder.after(part.masks(), rows);
                  part.apart()
                      .forEach(
                          check ->
                              left.accept(
                                  check,
                                  counts.subList(
                                      part.offset(check), part.offset(check) + part.count())));
                });
          }
        });
  }
}
