package dev.sunstone.app.monitor;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sunstone.analysis.assess.Figures;
import dev.sunstone.app.report.Grid;
import dev.sunstone.product.Durations;
import dev.sunstone.syntax.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The quality of a product or of one port over time, and its incidents. */
public final class Trend {
  private static final int ROWS_SHOWN = 12;
  private static final int SPARKS = 72;
  private static final String BARS = "▁▂▃▄▅▆▇█";

  final String subject;
  final Instant from;
  final Instant to;
  final List<Point> points;
  final List<Incident> incidents;

  /** One run. Its interval is the quality alone where it had none. */
  record Point(History.Run run, @Nullable Double quality, double low, double high) {}

  /**
   * It starts no earlier than the first run or incident, since nothing is known of the time before.
   */
  public Trend(History history, Optional<String> port, Instant from, Instant to) {
    this.subject = history.product().name() + port.map(name -> ", port " + name).orElse("");
    this.points = history.runs(from, to).stream().map(run -> point(run, port)).toList();
    this.incidents =
        history.incidents().stream()
            .filter(
                incident ->
                    incident.overlaps(from, to) && incident.damagesAny(port.stream().toList()))
            .toList();
    this.from =
        Comparators.max(
            from,
            Stream.concat(
                    points.stream().map(point -> point.run.at()),
                    incidents.stream().map(incident -> incident.began))
                .min(Instant::compareTo)
                .orElse(from));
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

  Optional<Double> detectedShare() {
    return incidents.isEmpty()
        ? Optional.empty()
        : Optional.of(
            (double) incidents.stream().filter(incident -> incident.isDetected).count()
                / incidents.size());
  }

  List<String> summary() {
    return List.of(
        "%s from %s to %s.".formatted(Figures.count(points.size(), "run"), from, to),
        detectedShare()
            .map(
                share ->
                    "%s, for %s of %s. The monitor detected %s of them, and users reported the rest."
                        .formatted(
                            Figures.count(incidents.size(), "incident"),
                            Durations.shown(inIncidents()),
                            Durations.shown(Duration.between(from, to)),
                            Figures.percent(share)))
            .orElse("No incident."));
  }

  public ObjectNode json() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("from", from.toString())
            .put("to", to.toString())
            .put("secondsInIncidents", inIncidents().toSeconds())
            .put("detectedShare", detectedShare().orElse(null));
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
    }
    incidents.stream().map(Incident::json).forEach(json.putArray("incidents")::add);
    return json;
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>(Sql.concat(List.of(subject), summary()));
    List<Double> qualities =
        points.stream().flatMap(point -> Stream.ofNullable(point.quality)).toList();
    if (!qualities.isEmpty()) {
      double least = Collections.min(qualities);
      double range = Collections.max(qualities) - least;
      // Where runs share a bar, it shows the worst of them.
      String sparks =
          Lists.partition(qualities, (qualities.size() + SPARKS - 1) / SPARKS).stream()
              .map(
                  some ->
                      String.valueOf(
                          BARS.charAt(
                              range == 0
                                  ? BARS.length() - 1
                                  : (int)
                                      Math.round(
                                          (Collections.min(some) - least)
                                              / range
                                              * (BARS.length() - 1)))))
              .collect(joining());
      lines.addAll(
          List.of(
              "",
              sparks + "  " + Figures.percent(least) + " to " + Figures.percent(least + range)));
    }
    lines.add("");
    lines.addAll(Sql.concat(latest().lines(), ""));
    incidents.forEach(incident -> lines.addAll(incident.lines()));
    return lines;
  }

  Grid latest() {
    return new Grid(
        "lrl",
        List.of("latest runs", "quality", "not passed"),
        Util.last(points, Math.min(ROWS_SHOWN, points.size())).stream()
            .map(
                point ->
                    List.of(
                        point.run.at().toString(),
                        point.quality == null ? "-" : Figures.percent(point.quality),
                        Streams.stream(point.run.levels())
                            .filter(level -> !level.path("state").asText().equals("passed"))
                            .map(
                                level ->
                                    level.path("name").asText()
                                        + " ("
                                        + level.path("state").asText()
                                        + ")")
                            .collect(joining(", "))))
            .toList());
  }

  private static Point point(History.Run run, Optional<String> port) {
    JsonNode result =
        port.isEmpty()
            ? run.report()
            : Streams.stream(run.report().path("ports"))
                .filter(each -> each.path("name").asText().equals(port.get()))
                .findFirst()
                .orElse(JsonNodeFactory.instance.missingNode());
    double quality = result.path("quality").asDouble();
    return new Point(
        run,
        result.path("quality").isNumber() ? quality : null,
        result.at("/interval/0").asDouble(quality),
        result.at("/interval/1").asDouble(quality));
  }
}
