package dev.sunstone.app.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.p;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Damage;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.eval.compare.Counts;
import j2html.TagCreator;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import java.awt.geom.Rectangle2D;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.abego.treelayout.Configuration;
import org.abego.treelayout.NodeExtentProvider;
import org.abego.treelayout.TreeLayout;
import org.abego.treelayout.util.DefaultConfiguration;
import org.abego.treelayout.util.DefaultTreeForTreeLayout;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/**
 * Draws a plan as a tree. Words, marks and the weight of lines show the damage, so colour only
 * repeats them.
 */
final class PlanPicture implements NodeExtentProvider<Integer> {
  private static final int WIDTH = 248;
  private static final int LINE = 16;
  private static final int PADDING = 7;
  private static final int GAP = 18;
  private static final int CHARACTERS = 32;

  private final PlanNode root;
  private final Map<Integer, PlanNode> nodes = new LinkedHashMap<>();
  private final Map<Integer, Rectangle2D.Double> boxes;

  private record Line(String style, String text) {}

  PlanPicture(PlanNode root) {
    this.root = root;
    root.nodes().forEach(node -> nodes.put(node.id(), node));
    DefaultTreeForTreeLayout<Integer> tree = new DefaultTreeForTreeLayout<>(root.id());
    nodes
        .values()
        .forEach(node -> node.inputs().forEach(input -> tree.addChild(node.id(), input.id())));
    this.boxes =
        new TreeLayout<>(
                tree,
                this,
                new DefaultConfiguration<>(
                    GAP, GAP, Configuration.Location.Top, Configuration.AlignmentInLevel.Center))
            .getNodeBounds();
  }

  @Override
  public double getWidth(Integer id) {
    return WIDTH;
  }

  @Override
  public double getHeight(Integer id) {
    return LINE * lines(requireNonNull(nodes.get(id))).size() + 2.0 * PADDING;
  }

  DomContent figure() {
    long width =
        Math.round(boxes.values().stream().mapToDouble(Rectangle2D::getMaxX).max().orElseThrow())
            + 2 * PADDING;
    long height =
        Math.round(boxes.values().stream().mapToDouble(Rectangle2D::getMaxY).max().orElseThrow())
            + 2 * PADDING;
    ContainerTag<?> svg = tag("svg");
    svg.attr("width", width)
        .attr("height", height)
        .attr("viewBox", "%s %1$s %s %s".formatted(-PADDING, width, height));
    nodes.values().forEach(node -> node.inputs().forEach(input -> svg.with(edge(node, input))));
    nodes.values().forEach(node -> svg.with(box(node)));
    return TagCreator.figure(
            figcaption(
                    text(
                        "Rows flow upwards. "
                            + (root.counts() == null
                                ? ""
                                : "Bad rows arise in the heavy boxes, and follow the heavy lines: ≠"
                                    + " wrong, − missing, + spurious. ")
                            + "Select a step to read more. "),
                    label(input().withType("checkbox"), text(" Fit to width")))
                .withClass("aside"),
            div(svg).withClass("scrolls drawing"),
            div(each(List.copyOf(nodes.values()), this::details))
                .withClass("details")
                .attr("aria-live", "polite"))
        .withClass("plan");
  }

  private DomContent edge(PlanNode node, PlanNode input) {
    Rectangle2D top = requireNonNull(boxes.get(node.id()));
    Rectangle2D bottom = requireNonNull(boxes.get(input.id()));
    return tag("path")
        .withClass(damage(input).isEmpty() ? "edge" : "edge damaged")
        .attr(
            "d",
            "M%s %sV%sH%sV%s"
                .formatted(
                    Math.round(top.getCenterX()),
                    Math.round(top.getMaxY()),
                    Math.round(turn(node)),
                    Math.round(bottom.getCenterX()),
                    Math.round(bottom.getMinY())));
  }

  /** The edges to a node's inputs turn just above the tallest of them. */
  private double turn(PlanNode node) {
    return node.inputs().stream()
            .mapToDouble(input -> requireNonNull(boxes.get(input.id())).getMinY())
            .min()
            .orElseThrow()
        - GAP / 2.0;
  }

  private DomContent box(PlanNode node) {
    Rectangle2D box = requireNonNull(boxes.get(node.id()));
    ContainerTag<?> group = tag("g");
    group
        .withClass(
            "node"
                + (isSlight(node) ? " slight" : "")
                + (node.arising().isEmpty() ? "" : " origin"))
        .attr(
            "transform",
            "translate(%s %s)".formatted(Math.round(box.getX()), Math.round(box.getY())))
        .attr("data-node", node.id())
        .attr("tabindex", 0)
        .attr("role", "button")
        .attr("aria-pressed", String.valueOf(node.id() == root.id()));
    group.with(
        tag("title").withText(node.operator() + " " + node.detail()),
        tag("rect").attr("width", WIDTH).attr("height", Math.round(box.getHeight())).attr("rx", 6));
    Ord.forEach(
        lines(node),
        (line, i) ->
            group.with(
                tag("text")
                    .withClass(line.style())
                    .attr("x", PADDING + 2)
                    .attr("y", PADDING + 12 + LINE * i)
                    .withText(line.text())));
    return group;
  }

  private DomContent details(PlanNode node) {
    List<String> names = Phrases.WORDS;
    Counts counts = node.counts();
    return div(
            p(b(node.operator()), text(" " + node.detail())),
            counts == null
                ? p("Its rows were not counted.")
                : dl(
                    each(
                        Util.range(names.size()),
                        i -> div(dt(names.get(i)), dd(Phrases.cells(counts).get(i))))),
            p(sentence(node)))
        .attr("data-node", node.id())
        .withCondHidden(node.id() != root.id());
  }

  static String sentence(PlanNode node) {
    return Objects.toString(
        node.note(),
        node.counts() == null
            ? ""
            : damage(node).isEmpty()
                ? "Every row is right here."
                : "It passes on the damage that it is given.");
  }

  private static List<Line> lines(PlanNode node) {
    String detail = TextTable.printable(node.detail());
    if (isSlight(node)) {
      return List.of(
          new Line(
              "detail",
              StringUtils.abbreviate(
                  (node.operator().startsWith("Add") ? "adds " : "") + detail, "…", CHARACTERS)));
    }
    List<Line> lines = new ArrayList<>(List.of(new Line("operator", node.operator())));
    List<String> wrapped = WordUtils.wrap(detail, CHARACTERS, "\n", true).lines().toList();
    wrapped.stream().limit(1).forEach(first -> lines.add(new Line("detail", first)));
    if (wrapped.size() > 1) {
      lines.add(
          new Line(
              "detail",
              StringUtils.abbreviate(String.join(" ", Util.skip(wrapped)), "…", CHARACTERS)));
    }
    Counts counts = node.counts();
    if (counts != null) {
      List<Damage> carried =
          damage(node).stream().filter(kind -> !node.arising().contains(kind)).toList();
      lines.add(
          new Line(
              "counts",
              brief(counts.similar())
                  + " right"
                  + carried.stream()
                      .map(kind -> " " + mark(kind) + brief(kind.in(counts)))
                      .collect(joining())));
      node.arising()
          .forEach(
              kind ->
                  lines.add(
                      new Line(
                          "arises",
                          mark(kind)
                              + " "
                              + brief(kind.in(counts))
                              + " "
                              + kind.name().toLowerCase(Locale.ROOT))));
    }
    return lines;
  }

  /** Most of a plan's steps add or drop a cell and change no count. They get one line. */
  private static boolean isSlight(PlanNode node) {
    return node.note() == null && node.operator().matches("(Add|Drop).*");
  }

  static List<Damage> damage(PlanNode node) {
    Counts counts = node.counts();
    return Stream.of(Damage.values())
        .filter(kind -> counts != null && kind.in(counts) > 1e-6)
        .toList();
  }

  private static String mark(Damage kind) {
    return switch (kind) {
      case WRONG -> "≠";
      case MISSING -> "−";
      case SPURIOUS -> "+";
    };
  }

  private static String brief(double count) {
    return count < 10_000
        ? Numbers.count(count)
        : count < 1e15
            ? NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT)
                .format(count)
            : String.format(Locale.ROOT, "%.0e", count);
  }
}
