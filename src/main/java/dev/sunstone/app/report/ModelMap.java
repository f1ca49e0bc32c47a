package dev.sunstone.app.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.li;
import static j2html.TagCreator.text;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sunstone.analysis.assess.Assessment;
import dev.sunstone.analysis.assess.PortResult;
import dev.sunstone.analysis.explain.ModelGraph;
import dev.sunstone.analysis.explain.ModelGraph.Model;
import dev.sunstone.sql.Sql;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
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
    Map<Integer, List<Model>> layers = new TreeMap<>();
    for (Model model : graph.models()) {
      layers.computeIfAbsent(depth(model), absent -> new ArrayList<>()).add(model);
    }
    int widest = Math.min(PER_ROW, layers.values().stream().mapToInt(List::size).max().orElse(0));
    int y = 0;
    for (List<Model> layer : layers.values()) {
      layer.sort(Comparator.comparingDouble(this::centreOfInputs).thenComparing(Model::name));
      for (List<Model> row : Lists.partition(layer, PER_ROW)) {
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
    Svg svg = Svg.canvas(width, height, GAP / 2);
    // Damage is drawn last, over the other lines.
    for (boolean damaged : List.of(false, true)) {
      for (Model reader : places.keySet()) {
        Set<Model> inputs = inputs(reader, passes -> passes == damaged);
        inputs.forEach(input -> svg.with(edge(input, reader, damaged && isRun())));
      }
    }
    places.keySet().forEach(model -> svg.with(box(model)));
    String legend =
        "Rows flow downwards. "
            + (isRun() ? "Damage enters at the heavy boxes, and follows the heavy lines. " : "")
            + "Point at a box to see only what it reads and what reads it.";
    return div(
            div(HtmlPage.aside(legend), svg).withClass("drawn"),
            ul(each(places.keySet(), this::line)).withClass("listed"))
        .withClass("map");
  }

  /** Those of a model's inputs that are wanted, by whether they pass damage to it. */
  private Set<Model> inputs(Model reader, Predicate<Boolean> isWanted) {
    return Maps.filterValues(graph.inputsOf(reader), isWanted::test).keySet();
  }

  /**
   * Exposures lie at the foot. A port that failed has no known inputs, and lies just above them.
   */
  private int depth(Model model) {
    if (model.kind() == ModelGraph.Kind.EXPOSURE) {
      return Integer.MAX_VALUE;
    }
    if (port(model).filter(port -> port.error() != null).isPresent()) {
      return Integer.MAX_VALUE / 2;
    }
    if (!depths.containsKey(model)) {
      Set<Model> inputs = graph.inputsOf(model).keySet();
      depths.put(model, inputs.stream().mapToInt(input -> depth(input) + 1).max().orElse(0));
    }
    return requireNonNull(depths.get(model));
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
    String curve =
        "M%s %sC%1$s %3$s %4$s %3$s %4$s %5$s"
            .formatted(from.x + WIDTH / 2, from.y + HEIGHT, middle, to.x + WIDTH / 2, to.y);
    return Svg.path(isDamaged ? "edge damaged" : "edge", curve)
        .attr("data-from", numbers.get(input))
        .attr("data-to", numbers.get(reader));
  }

  private DomContent box(Model model) {
    int corner =
        switch (model.kind()) {
          case TABLE -> 0;
          case PORT -> 6;
          case EXPOSURE -> 16;
        };
    String name = StringUtils.abbreviateMiddle(TextReport.printable(model.name()), "…", CHARACTERS);
    String state = StringUtils.abbreviate(state(model), "…", CHARACTERS);
    return new Svg("a")
        .withClass("model " + style(model))
        .attr("data-model", numbers.get(model))
        .movedBy(place(model).x, place(model).y)
        .attr("href", "#" + anchor(model))
        .with(new Svg("title").withText(model.name() + ": " + state(model)))
        .with(new Svg("rect").sized(WIDTH, HEIGHT).attr("rx", corner))
        .with(Svg.label(7, 17, name).withClass("operator"))
        .with(Svg.label(7, 32, state).withClass("detail"));
  }

  private String anchor(Model model) {
    if (port(model).isPresent()) {
      return HtmlPage.anchor("port", model.name());
    }
    String ofTable = entersAt(model) ? "what-to-fix-first" : "what-is-unchecked";
    return model.kind() == ModelGraph.Kind.EXPOSURE ? "exposures" : ofTable;
  }

  /** What a narrow screen shows in place of the drawing. */
  private DomContent line(Model model) {
    String from = Phrases.named(Sql.map(inputs(model, passes -> passes || !isRun()), Model::name));
    String origin = from.isEmpty() ? "" : (isRun() ? ", with damage from " : ", from ") + from;
    DomContent name =
        port(model).isPresent() ? HtmlPage.link("port", model.name()) : b(model.name());
    return li(name, text(": " + state(model) + origin)).withClass(style(model));
  }

  private String style(Model model) {
    boolean readsDamage = isRun() && graph.inputsOf(model).containsValue(true);
    boolean isHurt = port(model).map(ModelMap::isHurt).orElse(readsDamage);
    return entersAt(model) ? "origin" : isHurt ? "damaged" : isRun() ? "sound" : "unknown";
  }

  private static boolean isHurt(PortResult port) {
    return port.error() != null
        || port.isInDoubt()
        || (port.quality() != null && port.quality() < 1);
  }

  private String state(Model model) {
    if (!isRun()) {
      return model.kind().name().toLowerCase(Locale.ROOT);
    }
    return switch (model.kind()) {
      case TABLE -> entersAt(model) ? "damage enters" : "no flag is read";
      case PORT -> port(model).map(port -> state(port, entersAt(model))).orElse("not assessed");
      case EXPOSURE ->
          Tables.quality(
              result.exposures().stream()
                  .filter(use -> use.name().equals(model.name()))
                  .findFirst()
                  .orElseThrow());
    };
  }

  private static String state(PortResult port, boolean damageEnters) {
    if (port.quality() == null && !port.isInDoubt()) {
      return port.error() == null ? "no rows" : "failed";
    }
    return Tables.quality(port) + (damageEnters ? ", damage enters" : "");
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
