package dev.sunstone.app.monitor;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.app.report.Grid;
import dev.sunstone.app.report.JsonReport;
import dev.sunstone.product.Durations;
import dev.sunstone.product.Tolerance;
import dev.sunstone.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The quality of a product or of one port over time, and its incidents. */
public final class Trend {
  private static final int ROWS_SHOWN = 12;

  final String subject;
  final Instant from;
  final Instant to;
  final List<Point> points;
  final List<Incident> incidents;

  /**
   * One run. Its interval is the quality alone where it had none.
   *
   * @param biases by the names of the port and the column
   */
  record Point(
      History.Run run,
      @Nullable Double quality,
      double low,
      double high,
      Map<List<String>, Double> biases) {}

  /**
   * It starts no earlier than the first run or incident, since nothing is known of the time before.
   */
  public Trend(History history, Optional<String> port, Instant from, Instant to) {
    this.subject = history.product().name() + port.map(name -> ", port " + name).orElse("");
    this.points = history.runs(from, to).stream().map(run -> point(run, port)).toList();
    this.incidents =
        history.incidents().stream()
            .filter(each -> each.overlaps(from, to) && each.damagesAny(port.stream().toList()))
            .toList();
    Stream<Instant> starts =
        Stream.concat(
            points.stream().map(point -> point.run.at()),
            incidents.stream().map(incident -> incident.began));
    this.from = Comparators.max(from, starts.min(Instant::compareTo).orElse(from));
    this.to = to;
  }

  /** Incidents that overlap count once. */
  Duration inIncidents() {
    Duration total = Duration.ZERO;
    Instant counted = from;
    for (Incident incident : incidents) {
      Instant start = Comparators.max(counted, incident.began);
      counted = Comparators.max(start, end(incident));
      total = total.plus(Duration.between(start, counted));
    }
    return total;
  }

  Instant end(Incident incident) {
    return Comparators.min(to, Objects.requireNonNullElse(incident.closed, to));
  }

  private double detectedShare() {
    return (double) incidents.stream().filter(each -> each.isDetected).count() / incidents.size();
  }

  List<String> summary() {
    String runs = "%s from %s to %s.".formatted(Numbers.count(points.size(), "run"), from, to);
    if (incidents.isEmpty()) {
      return List.of(runs, "No incident.");
    }
    return List.of(
        runs,
        "%s, for %s of %s. The monitor detected %s of them%s."
            .formatted(
                Numbers.count(incidents.size(), "incident"),
                Durations.shown(inIncidents()),
                Durations.shown(Duration.between(from, to)),
                Numbers.percent(detectedShare()),
                detectedShare() < 1 ? ", and users reported the rest" : ""));
  }

  public ObjectNode json() {
    ObjectNode json =
        JsonReport.object()
            .put("from", from.toString())
            .put("to", to.toString())
            .put("secondsInIncidents", inIncidents().toSeconds())
            .put("detectedShare", incidents.isEmpty() ? null : detectedShare());
    ArrayNode runs = json.putArray("runs");
    for (Point point : points) {
      ObjectNode run =
          runs.addObject()
              .put("run", point.run.id())
              .put("at", point.run.at().toString())
              .put("retry", point.run.isRetry())
              .put("quality", point.quality);
      run.set("levels", point.run.levels());
      run.set("checks", point.run.report().get("checks"));
      ObjectNode biases = run.putObject("bias");
      point.biases.forEach(
          (column, bias) -> biases.withObjectProperty(column.get(0)).put(column.get(1), bias));
    }
    return json.set("incidents", Incident.json(incidents));
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>(Sql.concat(List.of(subject), summary()));
    List<Double> qualities =
        points.stream().flatMap(point -> Stream.ofNullable(point.quality)).toList();
    if (!qualities.isEmpty()) {
      double least = Collections.min(qualities);
      double most = Collections.max(qualities);
      String range = Numbers.percent(least, most) + " to " + Numbers.percent(most, least);
      lines.addAll(List.of("", Sparkline.of(qualities, Collections::min) + "  " + range));
    }
    lines.add("");
    lines.addAll(Sql.concat(biases().lines(), ""));
    lines.addAll(Sql.concat(latest().lines(), ""));
    return Sql.concat(lines, Incident.lines(incidents));
  }

  /**
   * Each column that was off in some run, the furthest off at the end first. A higher bar is a
   * higher bias.
   */
  Grid<?> biases() {
    ListMultimap<List<String>, Double> series = LinkedListMultimap.create();
    points.forEach(point -> point.biases.forEach(series::put));
    List<List<String>> columns =
        series.keySet().stream()
            .filter(column -> Math.abs(largest(series.get(column))) > Tolerance.FLOAT_NOISE)
            .sorted(Comparator.comparingDouble(column -> -Math.abs(Util.last(series.get(column)))))
            .limit(ROWS_SHOWN)
            .toList();
    return Grid.ifAny(columns)
        .left("bias", column -> String.join(".", column))
        .right("at first", column -> signed(series.get(column).get(0)))
        .left("", column -> Sparkline.of(List.copyOf(series.get(column)), Trend::largest))
        .right("at last", column -> signed(Util.last(series.get(column))));
  }

  private static double largest(List<Double> biases) {
    return Collections.max(biases, Comparator.comparingDouble(Math::abs));
  }

  private static String signed(double bias) {
    return Math.abs(bias) <= Tolerance.FLOAT_NOISE
        ? "0%"
        : (bias < 0 ? "-" : "+") + Numbers.percent(Math.abs(bias));
  }

  Grid<?> latest() {
    return Grid.of(Util.last(points, Math.min(ROWS_SHOWN, points.size())))
        .left("latest runs", point -> point.run.at().toString())
        .right("quality", point -> point.quality == null ? "-" : Numbers.percent(point.quality))
        .left("not passed", point -> notPassed(point.run.levels()));
  }

  private static String notPassed(JsonNode levels) {
    return levels
        .valueStream()
        .filter(level -> !level.path("state").asText().equals("passed"))
        .map(level -> level.path("name").asText() + " (" + level.path("state").asText() + ")")
        .collect(joining(", "));
  }

  private static Point point(History.Run run, Optional<String> port) {
    JsonNode result = port.isEmpty() ? run.report() : MissingNode.getInstance();
    Map<List<String>, Double> biases = new LinkedHashMap<>();
    for (JsonNode each : run.report().path("ports")) {
      String name = each.path("name").asText();
      if (port.orElse(name).equals(name)) {
        result = port.isEmpty() ? result : each;
        for (JsonNode column :
            Iterables.filter(each.path("columns"), own -> own.path("bias").isNumber())) {
          biases.put(List.of(name, column.path("name").asText()), column.path("bias").asDouble());
        }
      }
    }
    double quality = result.path("quality").asDouble();
    return new Point(
        run,
        result.path("quality").isNumber() ? quality : null,
        result.at("/interval/0").asDouble(quality),
        result.at("/interval/1").asDouble(quality),
        biases);
  }
}
