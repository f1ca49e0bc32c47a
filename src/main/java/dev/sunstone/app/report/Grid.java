package dev.sunstone.app.report;

import static java.util.Objects.requireNonNull;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Coverage;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.check.CheckCount;
import dev.sunstone.sql.Sql;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.util.Util;

/**
 * A table of a report, in the words that every form for people shares.
 *
 * @param alignments a letter for each column: {@code l} to align it left, {@code r} right
 */
public record Grid(String alignments, List<String> header, List<List<String>> rows) {
  private static final int MOST_NAMED = 3;

  /** The worst comes first. */
  static Grid ofPorts(Assessment result) {
    return ofPorts(
        result, result.worstFirst(), result.ports().stream().anyMatch(port -> port.weight() == 0));
  }

  static Grid ofPorts(Assessment result, List<PortResult> ports, boolean showsWeights) {
    boolean hasRanges = result.ports().stream().anyMatch(port -> !range(port).isEmpty());
    boolean isEstimate = result.kind() == Assessment.Kind.ESTIMATE;

    return new Grid(
        "lrrrrrrrrr",
        Sql.concat(
            Sql.concat(
                List.of("port", "quality", hasRanges ? RangeText.title(result) : "", "rows"),
                Phrases.WORDS),
            isEstimate ? "unchecked" : "",
            showsWeights ? "weight" : ""),
        ports.stream()
            .map(
                port ->
                    Sql.concat(
                        row(port),
                        isEstimate && port.coverage() != null ? unchecked(port.coverage()) : "",
                        !showsWeights
                            ? ""
                            : port.weight() == 0 ? "0" : Numbers.percent(port.weight())))
            .toList());
  }

  static Grid ofChecks(List<CheckCount> checks) {
    return new Grid(
        "lrrrl",
        List.of("check", "flagged", "of rows", "", ""),
        checks.stream()
            .map(
                check ->
                    List.of(
                        check.name(),
                        Numbers.count((double) check.flagged()),
                        Numbers.count((double) check.rows()),
                        check.flagged() == 0 || check.missingFrom() != null
                            ? ""
                            : Numbers.percent((double) check.flagged() / check.rows()),
                        check.flagged() == 0 || check.missingFrom() == null
                            ? ""
                            : "missing from " + check.missingFrom()))
            .toList());
  }

  /** The checks that flag something. */
  static Grid ofGains(List<Gain> gains, boolean isOfAllPorts) {
    return new Grid(
        "lrrl",
        List.of("check", "gain", "to fix", "ports that gain"),
        gains.stream()
            .filter(Gain::isWorthListing)
            .map(
                gain ->
                    List.of(
                        title(gain.check()),
                        gain.gain() == null ? "-" : points(gain.gain()),
                        toFix(gain.check()),
                        ports(gain, isOfAllPorts)))
            .toList());
  }

  /** Each numeric column that is off, and the checks whose repair removes most of that. */
  static Grid ofFalls(Assessment result, List<Gain> gains) {
    return new Grid(
        "lrl",
        List.of("numbers", "off by", "share of that which a repair removes"),
        result.worstFirst().stream()
            .filter(port -> port.weight() > 0)
            .flatMap(
                port ->
                    port.figuresOff().stream()
                        .map(
                            column ->
                                List.of(
                                    port.name() + "." + column.name(),
                                    Numbers.percent(requireNonNull(column.relativeError())),
                                    falls(port, column, gains))))
            .toList());
  }

  static Grid ofMesh(List<MeshEntry> entries) {
    return new Grid(
        "lrrrlll",
        List.of("product", "quality", "range", "unchecked", "weakest port", "reads", "file"),
        entries.stream()
            .map(
                entry ->
                    Sql.concat(
                        entry.estimate() == null
                            ? List.of("-", "failed", "", "", "")
                            : row(entry.estimate()),
                        Sql.list(entry.upstream()),
                        entry.file().toString()))
            .toList());
  }

  /** The columns that have a heading or a cell. */
  List<Integer> usedColumns() {
    return Util.range(header.size()).stream()
        .filter(
            column ->
                !header.get(column).isEmpty()
                    || rows.stream().anyMatch(row -> !row.get(column).isEmpty()))
        .toList();
  }

  boolean alignsRight(int column) {
    return alignments.charAt(column) == 'r';
  }

  public List<String> lines() {
    TextTable table = new TextTable(alignments);
    table.add(header);
    rows.forEach(table::add);
    return table.lines();
  }

  private static List<String> row(PortResult port) {
    Measurement measured = port.measurement();
    if (measured == null) {
      return List.of(port.name(), "failed", "", "", "", "", "", "");
    }
    List<String> counts = Phrases.cells(measured.counts());
    return Sql.concat(
        List.of(port.name(), quality(port), range(port), Numbers.count((double) measured.rows())),
        port.isInDoubt() ? Collections.nCopies(counts.size(), "") : counts);
  }

  private static String range(PortResult port) {
    return Optional.ofNullable(port.measurement())
        .flatMap(measured -> RangeText.shown(measured.interval()))
        .orElse("");
  }

  private static List<String> row(Assessment estimate) {
    if (estimate.quality() == null) {
      return List.of(
          estimate.product(),
          estimate.hasFailedPort()
              ? "failed"
              : estimate.isInDoubt() ? DoubtText.CANNOT_TELL : "no rows",
          "",
          "",
          "");
    }
    PortResult weakest = estimate.worstFirst().get(0);
    String unchecked = unchecked(Coverage.of(estimate.ports()));
    return estimate.hasNoKnownDamage()
        ? List.of(estimate.product(), Phrases.NO_KNOWN_DAMAGE, "", unchecked, "")
        : List.of(
            estimate.product(),
            Numbers.percent(estimate.quality()),
            RangeText.shown(estimate.interval()).orElse(""),
            unchecked,
            weakest.name() + " " + quality(weakest));
  }

  static String quality(PortResult port) {
    return port.quality() == null
        ? port.isInDoubt() ? DoubtText.CANNOT_TELL : "-"
        : port.hasNoKnownDamage() ? Phrases.NO_KNOWN_DAMAGE : Numbers.percent(port.quality());
  }

  private static String unchecked(Coverage coverage) {
    return coverage.unchecked().size() + " of " + coverage.read().size();
  }

  private static String falls(PortResult port, Measurement.ColumnResult column, List<Gain> gains) {
    ToDoubleFunction<Gain> share =
        gain -> gain.fall(port.name(), column.name()) / requireNonNull(column.relativeError());
    List<String> most =
        gains.stream()
            .filter(gain -> share.applyAsDouble(gain) >= 0.005)
            .sorted(Comparator.comparingDouble(share).reversed())
            .limit(MOST_NAMED)
            .map(gain -> title(gain.check()) + " " + Numbers.percent(share.applyAsDouble(gain)))
            .toList();
    return most.isEmpty() ? "none, from one check alone" : Sql.list(most);
  }

  private static String ports(Gain gain, boolean isOfAllPorts) {
    if (gain.isHarmless()) {
      return isOfAllPorts
          ? "harmless: no port reads what it flags"
          : "harmless to the chosen ports only, which do not read what it flags";
    }
    if (gain.isUnexplained() && gain.ports().isEmpty()) {
      return "unknown: its orphans may mean missing rows. Give it a `fault`.";
    }
    List<String> gaining =
        gain.ports().entrySet().stream()
            .filter(port -> port.getValue() != 0)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(port -> port.getKey() + " " + points(port.getValue()))
            .toList();
    if (gaining.size() > MOST_NAMED) {
      return Sql.list(gaining.subList(0, MOST_NAMED))
          + " and "
          + (gaining.size() - MOST_NAMED)
          + " more";
    }
    return gaining.isEmpty()
        ? !gain.isWhole() ? "none that was assessed" : "none, from this check alone"
        : Sql.list(gaining);
  }

  private static String title(CheckCount check) {
    return check.unfoundIn() == null
        ? check.name()
        : "errors that no check finds in " + check.unfoundIn();
  }

  private static String toFix(CheckCount check) {
    String count = Numbers.count((double) check.flagged());
    return check.unfoundIn() == null
        ? count
        : check.flagged() == 0 ? "none seen" : "about " + count;
  }

  private static String points(double gain) {
    return gain == 0
        ? "0"
        : String.format(Locale.ROOT, Math.abs(gain) < 0.0005 ? "%+.2f" : "%+.1f", 100 * gain);
  }
}
