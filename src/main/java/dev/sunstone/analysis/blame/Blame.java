package dev.sunstone.analysis.blame;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.EstimatedPort;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.ProductQuality;
import dev.sunstone.analysis.assess.Run;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Comparison;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.eval.compare.WorldPair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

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
    Map<Integer, Counts> before = new TreeMap<>();
    if (!causes.isEmpty()) {
      port.sampler()
          .forEachBatch(causes, (batch, rows) -> compare(port, batch, rows, before, after));
    }
    today.put(
        port.query().name(),
        causes.isEmpty() ? port.measurement().counts() : Counts.mean(List.copyOf(before.values())));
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

  private static void compare(
      EstimatedPort port,
      Batch batch,
      String rows,
      Map<Integer, Counts> before,
      Map<TableCheck, List<Counts>> after) {
    List<WorldPair> pairs = new ArrayList<>();
    for (int repair = 0; repair < batch.count(); repair++) {
      for (int variant = 0; variant < batch.stride(); variant++) {
        pairs.add(
            new WorldPair(variant == 0 ? 0 : batch.world(repair, variant), batch.world(repair, 0)));
      }
    }
    Iterator<Counts> counts =
        new Comparison(port.run().engine(), port.shape(), batch.masks())
            .of(rows, pairs)
            .tally()
            .worlds()
            .iterator();
    for (int repair = 0; repair < batch.count(); repair++) {
      Counts observed = counts.next();
      before.put(batch.skipped() + repair, observed);
      for (TableCheck check : batch.apart()) {
        Counts partial = counts.next();
        // The similar rows are those of the reference that are neither different nor missed.
        double similar =
            observed.found() + observed.missed() - partial.different() - partial.missed();
        after
            .computeIfAbsent(check, absent -> new ArrayList<>())
            .add(new Counts(similar, partial.different(), partial.missed(), partial.extra()));
      }
    }
  }
}
