package dev.sunstone.app.report;

import dev.sunstone.analysis.MeshEntry;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.Figures;
import dev.sunstone.analysis.assess.Interval;
import dev.sunstone.analysis.assess.Measurement;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.blame.Gain;
import dev.sunstone.check.CheckCount;
import dev.sunstone.syntax.Sql;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/**
 * A table of a report, in the words that every form for people shares.
 *
 * @param alignments a letter for each column: {@code l} to align it left, {@code r} right
 */
public record Grid(String alignments, List<String> header, List<List<String>> rows) {
  private static final int MOST_PORTS_NAMED = 3;

  static Grid ofPorts(Assessment result) {
    boolean intervals =
        result.ports().stream()
            .anyMatch(port -> port.measurement() != null && port.measurement().interval() != null);
    return new Grid(
        "lrrrrrrr",
        List.of(
            "port",
            "quality",
            intervals ? "95% interval" : "",
            "rows",
            "similar",
            "different",
            "missed",
            "extra"),
        result.ports().stream().map(Grid::row).toList());
  }

  static Grid ofChecks(List<CheckCount> checks) {
    return new Grid(
        "lrrr",
        List.of("check", "flagged", "of rows", ""),
        checks.stream()
            .map(
                check ->
                    List.of(
                        check.name(),
                        Figures.count((double) check.flagged()),
                        Figures.count((double) check.rows()),
                        check.flagged() == 0
                            ? ""
                            : Figures.percent((double) check.flagged() / check.rows())))
            .toList());
  }

  /** The checks that flag something. */
  static Grid ofGains(List<Gain> gains) {
    return new Grid(
        "lrrl",
        List.of("check", "gain", "to fix", "ports that gain"),
        gains.stream()
            .filter(gain -> gain.check().flagged() > 0)
            .map(
                gain ->
                    List.of(
                        gain.check().name(),
                        gain.gain() == null ? "-" : points(gain.gain()),
                        Figures.count((double) gain.check().flagged()),
                        ports(gain)))
            .toList());
  }

  static Grid ofMesh(List<MeshEntry> entries) {
    return new Grid(
        "lrrlll",
        List.of("product", "quality", "95% interval", "weakest port", "reads", "file"),
        entries.stream()
            .map(
                entry ->
                    Sql.concat(
                        entry.estimate() == null
                            ? List.of("-", "failed", "", "")
                            : row(entry.estimate()),
                        Sql.list(entry.upstream()),
                        entry.file().toString()))
            .toList());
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
    Interval interval = measured.interval();
    return Sql.concat(
        List.of(
            port.name(),
            port.quality() == null ? "-" : Figures.percent(port.quality()),
            interval == null ? "" : Phrases.range(interval),
            Figures.count((double) measured.rows())),
        Phrases.cells(measured.counts()));
  }

  private static List<String> row(Assessment estimate) {
    if (estimate.quality() == null) {
      boolean failed = estimate.ports().stream().anyMatch(port -> port.error() != null);
      return List.of(estimate.product(), failed ? "failed" : "no rows", "", "");
    }
    ToDoubleFunction<PortResult> quality = port -> Objects.requireNonNullElse(port.quality(), 1.0);
    PortResult weakest = Collections.min(estimate.ports(), Comparator.comparingDouble(quality));
    return List.of(
        estimate.product(),
        Figures.percent(estimate.quality()),
        estimate.interval() == null ? "" : Phrases.range(estimate.interval()),
        weakest.name() + " " + Figures.percent(quality.applyAsDouble(weakest)));
  }

  private static String ports(Gain gain) {
    if (gain.isHarmless()) {
      return "harmless: no port reads these cells";
    }
    List<String> gaining =
        gain.ports().entrySet().stream()
            .filter(port -> port.getValue() != 0)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(port -> port.getKey() + " " + points(port.getValue()))
            .toList();
    if (gaining.size() > MOST_PORTS_NAMED) {
      return Sql.list(gaining.subList(0, MOST_PORTS_NAMED))
          + " and "
          + (gaining.size() - MOST_PORTS_NAMED)
          + " more";
    }
    return gaining.isEmpty() ? "none, from this check alone" : Sql.list(gaining);
  }

  private static String points(double gain) {
    return gain == 0
        ? "0"
        : String.format(Locale.ROOT, Math.abs(gain) < 0.0005 ? "%+.2f" : "%+.1f", 100 * gain);
  }
}
