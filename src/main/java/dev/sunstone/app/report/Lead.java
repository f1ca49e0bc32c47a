package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.eval.compare.Counts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * The sentences that open a report: which port is worst, how far its numbers are off, and what is
 * unchecked.
 */
public final class Lead {
  private static final int MAIN_FIGURES = 2;

  private Lead() {}

  public static List<String> of(Assessment result) {
    return of(result, true);
  }

  /** The same, for a report in which each of several ports names its own unchecked columns. */
  static List<String> abovePorts(Assessment result) {
    return of(result, result.ports().size() == 1);
  }

  private static List<String> of(Assessment result, boolean namesColumns) {
    List<PortResult> measured =
        result.worstFirst().stream()
            .filter(port -> port.quality() != null && port.weight() > 0)
            .toList();
    List<String> lead = new ArrayList<>();
    DbtReport.lead(result).ifPresent(lead::add);
    if (!measured.isEmpty() && !result.hasNoKnownDamage()) {
      PortResult worst = measured.get(0);
      String figures =
          worst.figuresOff().stream()
              .limit(MAIN_FIGURES)
              .map(column -> " Its " + offBy(column))
              .collect(joining());
      lead.add(rows(worst, result) + figures);
      PortResult furthest =
          Collections.max(measured, Comparator.comparingDouble(Lead::largestError));
      if (largestError(furthest) > largestError(worst)) {
        String column = offBy(furthest.figuresOff().get(0));
        lead.add("The numbers are furthest off in " + furthest.name() + ", whose " + column);
      }
    }
    lead.addAll(GroundsReport.open(result));
    if (result.kind() != Assessment.Kind.AUDIT
        && result.ports().stream().anyMatch(port -> port.coverage() != null)) {
      lead.add(Phrases.coverage(result, namesColumns));
    }
    return lead;
  }

  private static String rows(PortResult worst, Assessment result) {
    Measurement measured = requireNonNull(worst.measurement());
    boolean isEstimate = result.kind() == Assessment.Kind.ESTIMATE;
    boolean isPartial = result.quality() == null;
    Optional<String> damage = Phrases.damage(measured.counts());
    if (damage.isEmpty()) {
      return isPartial
          ? "The ports that were assessed show no damage, which says nothing of the others."
          : isEstimate ? "What the checks flag makes no row wrong." : "Every row is right.";
    }
    String rank = isPartial ? "The worst port that was assessed is " : "The worst port is ";
    String subject = result.ports().size() == 1 ? worst.name() : rank + worst.name() + ". It";
    boolean isRough = isEstimate && !damage.get().startsWith("<") && !isWhole(measured.counts());
    String rows = Numbers.count((double) measured.rows(), "row");
    return subject + " has " + rows + ", with " + (isRough ? "about " : "") + damage.get() + ".";
  }

  private static String offBy(Measurement.ColumnResult column) {
    return column.name() + " is " + OffBy.of(column) + ".";
  }

  private static double largestError(PortResult port) {
    List<Measurement.ColumnResult> off = port.figuresOff();
    return off.isEmpty() ? 0 : requireNonNull(off.get(0).relativeError());
  }

  private static boolean isWhole(Counts counts) {
    return DoubleStream.of(counts.different(), counts.missed(), counts.extra())
        .allMatch(count -> Math.abs(count - Math.rint(count)) < 1e-6);
  }
}
