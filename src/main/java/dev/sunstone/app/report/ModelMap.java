package dev.sunstone.app.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.explain.ModelGraph;
import dev.sunstone.analysis.explain.ModelGraph.Model;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.calcite.linq4j.Ord;
import org.apache.commons.lang3.StringUtils;

/** Draws a product's tables, ports and exposures in layers, each below all that it reads. */
final class ModelMap {
  private static final int PER_ROW = 7;
  private static final int WIDTH = 156;
  private static final int HEIGHT = 40;
  private static final int GAP = 12;
  private static final int BETWEEN_LAYERS = 34;
  private static final int CHARACTERS = 20;

  private final Assessment result;
  private final ModelGraph graph;
  private final Map<String, PortResult> ports;
  private final Map<Model, Integer> depths = new HashMap<>();
  private final Map<Model, Point> places = new LinkedHashMap<>();
  private final Map<Model, Integer> numbers = new HashMap<>();

  private record Point(int x, int y) {}

  ModelMap(Assessment result) {
    this.result = result;
    this.graph = new ModelGraph(result);
    this.ports = Maps.uniqueIndex(result.ports(), PortResult::name);
    Map<Integer, List<Model>> layers =
        graph.models().stream()
            .collect(Collectors.groupingBy(this::depth, TreeMap::new, Collectors.toList()));
    int widest = Math.min(PER_ROW, layers.values().stream().mapToInt(List::size).max().orElse(0));
    int y = 0;
    for (List<Model> layer : layers.values()) {
      for (List<Model> row :
          Lists.partition(
              layer.stream()
                  .sorted(
                      Comparator.comparingDouble(this::centreOfInputs).thenComparing(Model::name))
                  .toList(),
              PER_ROW)) {
        for (Ord<Model> model : Ord.zip(row)) {
          numbers.put(model.e, numbers.size());
          places.put(
              model.e, new Point((widest - row.size() + 2 * model.i) * (WIDTH + GAP) / 2, y));
        }
        y += HEIGHT + GAP;
      }
      y += BETWEEN_LAYERS;
    }
  }

  DomContent render() {
    int width = places.values().stream().mapToInt(Point::x).max().orElse(0) + WIDTH + GAP;
    int height = places.values().stream().mapToInt(Point::y).max().orElse(0) + HEIGHT + GAP;
    ContainerTag<?> svg = tag("svg");
    svg.attr("width", width)
        .attr("height", height)
        .attr("viewBox", "%s %1$s %s %s".formatted(-GAP / 2, width, height));
    // Damage is drawn last, over the other lines.
    for (boolean damaged : List.of(false, true)) {
      places
          .keySet()
          .forEach(
              reader ->
                  Maps.filterValues(graph.inputsOf(reader), passes -> passes == damaged)
                      .keySet()
                      .forEach(input -> svg.with(edge(input, reader, damaged && isRun()))));
    }
    places.keySet().forEach(model -> svg.with(box(model)));
    return div(
            div(
                    HtmlPage.aside(
                        "Rows flow downwards. "
                            + (isRun()
                                ? "Damage enters at the heavy boxes, and follows the heavy lines. "
                                : "")
                            + "Point at a box to see only what it reads and what reads it."),
                    svg)
                .withClass("drawn"),
            ul(each(List.copyOf(places.keySet()), this::line)).withClass("listed"))
        .withClass("map");
  }

  /**
   * Exposures lie at the foot. A port that failed has no known inputs, and lies just above them.
   */
  private int depth(Model model) {
    Integer depth = depths.get(model);
    if (depth == null) {
      depth =
          model.kind() == ModelGraph.Kind.EXPOSURE
              ? Integer.MAX_VALUE
              : port(model).filter(port -> port.error() != null).isPresent()
                  ? Integer.MAX_VALUE / 2
                  : graph.inputsOf(model).keySet().stream()
                      .mapToInt(input -> depth(input) + 1)
                      .max()
                      .orElse(0);
      depths.put(model, depth);
    }
    return depth;
  }

  private double centreOfInputs(Model model) {
    return graph.inputsOf(model).keySet().stream()
        .mapToInt(input -> place(input).x)
        .average()
        .orElse(0);
  }

  private DomContent edge(Model input, Model reader, boolean isDamaged) {
    Point from = place(input);
    Point to = place(reader);
    int middle = (from.y + HEIGHT + to.y) / 2;
    return tag("path")
        .withClass(isDamaged ? "edge damaged" : "edge")
        .attr("data-from", numbers.get(input))
        .attr("data-to", numbers.get(reader))
        .attr(
            "d",
            "M%s %sC%1$s %3$s %4$s %3$s %4$s %5$s"
                .formatted(from.x + WIDTH / 2, from.y + HEIGHT, middle, to.x + WIDTH / 2, to.y));
  }

  private DomContent box(Model model) {
    ContainerTag<?> box = tag("a");
    box.withClass("model " + style(model))
        .attr("data-model", numbers.get(model))
        .attr("transform", "translate(%s %s)".formatted(place(model).x, place(model).y))
        .attr(
            "href",
            "#"
                + (port(model).isPresent()
                    ? HtmlPage.anchor("port", model.name())
                    : model.kind() == ModelGraph.Kind.EXPOSURE
                        ? "exposures"
                        : entersAt(model) ? "what-to-fix-first" : "what-is-unchecked"));
    box.with(
        tag("title").withText(model.name() + ": " + state(model)),
        tag("rect")
            .attr("width", WIDTH)
            .attr("height", HEIGHT)
            .attr(
                "rx",
                model.kind() == ModelGraph.Kind.TABLE
                    ? 0
                    : model.kind() == ModelGraph.Kind.PORT ? 6 : 16),
        tag("text")
            .withClass("operator")
            .attr("x", 7)
            .attr("y", 17)
            .withText(
                StringUtils.abbreviateMiddle(TextTable.printable(model.name()), "…", CHARACTERS)),
        tag("text")
            .withClass("detail")
            .attr("x", 7)
            .attr("y", 32)
            .withText(StringUtils.abbreviate(state(model), "…", CHARACTERS)));
    return box;
  }

  /** What a narrow screen shows in place of the drawing. */
  private DomContent line(Model model) {
    List<String> from =
        Maps.filterValues(graph.inputsOf(model), passes -> passes || !isRun()).keySet().stream()
            .map(Model::name)
            .toList();
    return li(
            port(model).isPresent() ? HtmlPage.link("port", model.name()) : b(model.name()),
            text(
                ": "
                    + state(model)
                    + (from.isEmpty()
                        ? ""
                        : (isRun() ? ", with damage from " : ", from ") + Phrases.named(from))))
        .withClass(style(model));
  }

  private String style(Model model) {
    boolean isHurt =
        port(model)
            .map(
                port ->
                    port.error() != null
                        || port.isInDoubt()
                        || Objects.requireNonNullElse(port.quality(), 1.0) < 1)
            .orElseGet(() -> isRun() && graph.inputsOf(model).containsValue(true));
    return entersAt(model) ? "origin" : isHurt ? "damaged" : isRun() ? "sound" : "unknown";
  }

  private String state(Model model) {
    if (!isRun()) {
      return model.kind().name().toLowerCase(Locale.ROOT);
    }
    return switch (model.kind()) {
      case TABLE -> entersAt(model) ? "damage enters" : "no flag is read";
      case PORT ->
          port(model)
              .map(
                  port ->
                      port.error() != null
                          ? "failed"
                          : port.quality() == null && !port.isInDoubt()
                              ? "no rows"
                              : Grid.quality(port) + (entersAt(model) ? ", damage enters" : ""))
              .orElse("not assessed");
      case EXPOSURE ->
          DbtReport.quality(
              result.exposures().stream()
                  .filter(exposure -> exposure.name().equals(model.name()))
                  .findFirst()
                  .orElseThrow());
    };
  }

  private boolean entersAt(Model model) {
    return isRun() && graph.damageEnters(model);
  }

  private boolean isRun() {
    return result.kind() == Assessment.Kind.ESTIMATE;
  }

  private Optional<PortResult> port(Model model) {
    return Optional.ofNullable(ports.get(model.name()))
        .filter(any -> model.kind() == ModelGraph.Kind.PORT);
  }

  private Point place(Model model) {
    return requireNonNull(places.get(model));
  }
}
