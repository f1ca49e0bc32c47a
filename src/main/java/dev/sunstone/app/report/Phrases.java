package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Figures;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sentences that every form for people shares. */
public final class Phrases {
  static final String COUNTS =
      "Similar rows are right, different ones have a wrong cell, missed ones are absent, extra ones"
          + " spurious.";
  static final String GAINS =
      "A gain is the rise in quality, in points, if that check's cells alone were right. Gains need"
          + " not add up.";
  static final String NOTHING_FLAGGED = "No check flags anything.";

  private Phrases() {}

  public static String headline(Assessment result) {
    return result.product() + ": " + verdict(result);
  }

  static String verdict(Assessment result) {
    if (result.kind() == Assessment.Kind.PLAN_ONLY) {
      return "the plans, not run";
    }
    if (result.quality() == null) {
      return result.ports().stream().anyMatch(port -> port.error() != null)
          ? "no quality, because a port failed"
          : "no quality, because it has no rows";
    }
    return (result.kind() == Assessment.Kind.AUDIT ? "true quality " : "estimated quality ")
        + Figures.percent(result.quality())
        + (result.interval() == null ? "" : " (95% interval " + range(result.interval()) + ")");
  }

  static String failure(PortResult port) {
    return port.name() + " failed: " + requireNonNull(port.error()).getMessage();
  }

  /** Each port that failed, and each gate that did. */
  static List<String> alarms(Assessment result, @Nullable Double failUnder) {
    return Stream.concat(
            result.breach(failUnder).stream(),
            result.ports().stream()
                .flatMap(
                    port ->
                        port.error() == null ? port.breach().stream() : Stream.of(failure(port))))
        .toList();
  }

  /** How a port's rows were matched and counted. */
  static String method(PortResult port, Assessment.Kind kind) {
    List<String> key = requireNonNull(port.key());
    Measurement measured = port.measurement();
    return (key.isEmpty() ? "no key" : "key " + Sql.list(key))
        + (measured != null && kind == Assessment.Kind.ESTIMATE
            ? ": by " + measured.method() + ", because " + measured.reason()
            : "");
  }

  static List<String> columns(PortResult port) {
    return Stream.ofNullable(port.measurement())
        .flatMap(measured -> measured.columns().stream())
        .flatMap(column -> column(column).stream())
        .toList();
  }

  static Optional<String> column(Measurement.ColumnResult column) {
    List<String> findings = new ArrayList<>();
    Double error = column.relativeError();
    if (error != null && error > 0) {
      findings.add("off by about " + Figures.percent(error));
    }
    if (column.wrong() > 0) {
      findings.add("wrong in " + Figures.count(column.wrong(), "row"));
    }
    return findings.isEmpty()
        ? Optional.empty()
        : Optional.of(column.name() + " is " + String.join(", and ", findings));
  }

  static Optional<String> basis(Assessment result) {
    return result.kind() == Assessment.Kind.ESTIMATE
        ? Optional.of(
            "An estimate covers only what the checks find. Prior: %s; %s worlds, seed %s."
                .formatted(result.prior(), result.worlds(), result.seed()))
        : Optional.empty();
  }

  static List<String> cells(Counts counts) {
    return DoubleStream.of(counts.similar(), counts.different(), counts.missed(), counts.extra())
        .mapToObj(Figures::count)
        .toList();
  }

  static String range(Interval interval) {
    return Figures.percent(interval.low()) + " to " + Figures.percent(interval.high());
  }
}
