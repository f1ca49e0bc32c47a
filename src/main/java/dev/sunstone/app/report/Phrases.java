package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Gates;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.assess.Scale;
import dev.sunstone.analysis.blame.Ranking;
import dev.sunstone.eval.compare.Counts;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The sentences that every form for people shares. */
public final class Phrases {
  /** The words for similar, different, missed and extra rows. */
  static final ImmutableList<String> WORDS =
      ImmutableList.of("right", "wrong", "missing", "spurious");

  static final String NO_KNOWN_DAMAGE = "no known damage";
  static final String NOTHING_FLAGGED = "No check flags anything.";

  private static final int MOST_NAMED = 8;

  private Phrases() {}

  public static String headline(Assessment result) {
    return result.product() + ": " + verdict(result);
  }

  static String verdict(Assessment result) {
    if (result.kind() == Assessment.Kind.PLAN_ONLY) {
      return "the plans, not run";
    }
    if (result.quality() == null) {
      return result.hasFailedPort()
          ? "no quality, because "
              + (result.howStopped().isPresent() ? "the run was stopped" : "a port failed")
          : result.isInDoubt()
              ? DoubtText.CANNOT_TELL + " the quality, because a port is in doubt"
              : "no quality, because it has no rows";
    }
    if (result.hasNoKnownDamage()) {
      return NO_KNOWN_DAMAGE;
    }
    if (result.kind() == Assessment.Kind.AUDIT) {
      return "true quality " + Numbers.percent(result.quality());
    }
    return "estimated quality "
        + Numbers.percent(result.quality())
        + RangeText.shown(result.interval())
            .map(range -> " (" + RangeText.title(result) + " " + range + ")")
            .orElse("")
        + (result.reviews().isEmpty() ? ", from what the checks found" : "");
  }

  /** Says what a headline's words mean, for someone who has never seen a report. */
  static List<String> terms(Assessment result) {
    if (result.kind() == Assessment.Kind.PLAN_ONLY) {
      return List.of();
    }
    String ports =
        result.ports().size() == 1 ? "the output table, or port" : "the output tables, or ports";
    String quality = "Quality is the share of right rows in " + ports + ".";
    return List.of(
        result.kind() == Assessment.Kind.AUDIT
            ? quality
            : quality + " A check is a rule that the input data should meet.");
  }

  /** What the columns of the table of ports mean. */
  static List<String> legend(Assessment result) {
    String counts =
        "A wrong row has a wrong cell. A missing row should be there, and a spurious one should"
            + " not.";
    if (result.kind() != Assessment.Kind.ESTIMATE) {
      return List.of(counts);
    }
    boolean hasRange =
        result.ports().stream()
            .map(PortResult::measurement)
            .anyMatch(own -> own != null && RangeText.shown(own.interval()).isPresent());
    return List.of(
        counts,
        "The counts are estimates, so they can have fractions."
            + (hasRange
                ? " The "
                    + RangeText.title(result)
                    + " shows how far the quality may be off"
                    + (result.reviews().isEmpty() ? ", if the checks miss nothing." : ".")
                : ""),
        "Unchecked counts the input columns that a port reads and no check looks at.");
  }

  static String gains(Ranking ranking) {
    boolean isAnyNegative =
        ranking.gains().stream()
            .anyMatch(gain -> gain.ports().values().stream().anyMatch(points -> points < 0));
    return "A gain is the rise in quality, in points, if that check's cells alone were right. Gains"
        + " need not add up."
        + (isAnyNegative
            ? " A negative gain means that these errors offset or hide others today, so fix them"
                + " together."
            : "");
  }

  /** Why the order of the checks may be wrong, if a port has failed or is in doubt. */
  static List<String> partialRanking(Assessment result) {
    List<String> open =
        result.ports().stream()
            .filter(port -> port.error() != null || port.isInDoubt())
            .map(PortResult::name)
            .toList();
    String caveat = " could not be assessed. A check that is low here may matter most there.";
    return open.isEmpty() ? List.of() : List.of("The ranking is partial: " + named(open) + caveat);
  }

  static String failure(PortResult port) {
    return port.name() + " failed: " + requireNonNull(port.error()).getMessage();
  }

  /** Each port that failed, and each gate that did. */
  static List<String> alarms(Assessment result, Gates gates) {
    List<String> alarms = new ArrayList<>(gates.breaches(result));
    for (PortResult port : result.ports()) {
      alarms.addAll(port.error() == null ? port.breaches() : List.of(failure(port)));
    }
    return alarms;
  }

  /** How a port's rows were matched, and beside a plan how they were counted. */
  static String method(PortResult port, Assessment.Kind kind) {
    Measurement measured = port.measurement();
    return key(port)
        + (measured != null && port.plan() != null && kind == Assessment.Kind.ESTIMATE
            ? ": by " + measured.method() + ", because " + measured.reason()
            : "");
  }

  static String key(PortResult port) {
    List<String> key = requireNonNull(port.key());
    return key.isEmpty() ? "no key" : "key " + named(key);
  }

  /** How much of what the ports read no check covers. */
  static String coverage(Assessment result, boolean namesColumns) {
    Coverage all = Coverage.of(result.ports());
    String readers =
        result.ports().size() == 1
            ? "the port reads"
            : result.hasFailedPort() ? "the other ports read" : "the ports read";
    if (all.read().isEmpty()) {
      return StringUtils.capitalize(readers) + " no column.";
    }
    boolean isReviewed = !result.reviews().isEmpty();
    if (all.unchecked().isEmpty()) {
      return "Every column that " + readers + " has a check" + (isReviewed ? " or a review." : ".");
    }
    int read = all.read().size();
    String some = all.unchecked().size() == read ? "any" : String.valueOf(all.unchecked().size());
    return "No check%s covers %s that %s%s."
        .formatted(
            isReviewed ? " or review" : "",
            read == 1 ? "the one column" : some + " of the " + read + " columns",
            readers,
            namesColumns ? ": " + named(all.unchecked()) : "");
  }

  static Optional<String> unchecked(PortResult port) {
    return Optional.ofNullable(port.coverage())
        .map(Coverage::unchecked)
        .filter(columns -> !columns.isEmpty())
        .map(columns -> "unchecked: " + named(columns));
  }

  /** The rows that are not right, as in "3 wrong and 1 missing". */
  static Optional<String> damage(Counts counts) {
    List<String> cells = cells(counts);
    List<String> parts = new ArrayList<>();
    for (int i = 1; i < cells.size(); i++) {
      if (!cells.get(i).equals("0")) {
        parts.add(cells.get(i) + " " + WORDS.get(i));
      }
    }
    return parts.size() < 2
        ? parts.stream().findFirst()
        : Optional.of(Sql.list(Util.skipLast(parts)) + " and " + Util.last(parts));
  }

  /** A list that is cut if it is long, but never for one name alone. */
  static String named(Collection<String> names) {
    return first(names.size() > MOST_NAMED + 1 ? MOST_NAMED : names.size(), names);
  }

  static String first(int most, Collection<String> names) {
    String rest = names.size() > most ? " and " + (names.size() - most) + " more" : "";
    return Sql.list(names.stream().limit(most).toList()) + rest;
  }

  static List<String> columns(PortResult port) {
    return port.columns().stream().flatMap(column -> column(column).stream()).toList();
  }

  static Optional<String> column(Measurement.ColumnResult column) {
    List<String> findings = new ArrayList<>();
    Double error = column.relativeError();
    if (error != null && error > Tolerance.FLOAT_NOISE && column.scale() == Scale.AMOUNT) {
      findings.add(OffBy.of(column));
    }
    if (column.wrong() > 0) {
      String amount = column.isUnknown() ? ", by an unknown amount" : "";
      findings.add("wrong in " + Numbers.count(column.wrong(), "row") + amount);
    }
    return findings.isEmpty()
        ? Optional.empty()
        : Optional.of(column.name() + " is " + String.join(", and ", findings));
  }

  static Optional<String> basis(Assessment result) {
    Integer drawn = result.worlds();
    if (result.kind() != Assessment.Kind.ESTIMATE || drawn == null) {
      return Optional.empty();
    }
    String worlds = Numbers.count(drawn.doubleValue(), "world");
    String settings = " Prior: %s; %s, seed %s.".formatted(result.prior(), worlds, result.seed());
    return Optional.of(Lessons.premise(result) + settings);
  }

  static List<String> cells(Counts counts) {
    return DoubleStream.of(counts.similar(), counts.different(), counts.missed(), counts.extra())
        .mapToObj(Numbers::count)
        .toList();
  }
}
