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
import static j2html.TagCreator.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sunstone.analysis.assess.Damage;
import dev.sunstone.analysis.assess.Numbers;
import dev.sunstone.analysis.assess.PlanNode;
import dev.sunstone.eval.compare.Counts;
import j2html.TagCreator;
import j2html.tags.DomContent;
import java.awt.geom.Rectangle2D;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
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
    nodes.forEach((id, node) -> node.inputs().forEach(input -> tree.addChild(id, input.id())));
    // By default the root is at the top, and the nodes of a level are centred.
    this.boxes = new TreeLayout<>(tree, this, new DefaultConfiguration<>(GAP, GAP)).getNodeBounds();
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
    Svg svg = Svg.canvas(extent(Rectangle2D::getMaxX), extent(Rectangle2D::getMaxY), PADDING);
    nodes.values().forEach(node -> node.inputs().forEach(input -> svg.with(edge(node, input))));
    nodes.values().forEach(node -> svg.with(box(node)));
    String marks =
        "Bad rows arise in the heavy boxes, and follow the heavy lines: ≠ wrong, − missing, +"
            + " spurious. ";
    String legend =
        "Rows flow upwards. "
            + (root.counts() == null ? "" : marks)
            + "Choose a step to read more. ";
    DomContent fit = label(input().withType("checkbox"), text(" Fit to width"));
    DomContent details = each(nodes.values(), this::details);
    return TagCreator.figure(
            figcaption(text(legend), fit).withClass("aside"),
            div(svg).withClass("scrolls drawing"),
            div(details).withClass("details").attr("aria-live", "polite"))
        .withClass("plan");
  }

  private long extent(ToDoubleFunction<Rectangle2D> end) {
    return Math.round(boxes.values().stream().mapToDouble(end).max().orElseThrow()) + 2 * PADDING;
  }

  private Rectangle2D bounds(PlanNode node) {
    return requireNonNull(boxes.get(node.id()));
  }

  /** The edges to a node's inputs turn just above the tallest of them. */
  private DomContent edge(PlanNode node, PlanNode input) {
    double tallest =
        node.inputs().stream().mapToDouble(each -> bounds(each).getMinY()).min().orElseThrow();
    String steps =
        "M%s %sV%sH%sV%s"
            .formatted(
                Math.round(bounds(node).getCenterX()),
                Math.round(bounds(node).getMaxY()),
                Math.round(tallest - GAP / 2.0),
                Math.round(bounds(input).getCenterX()),
                Math.round(bounds(input).getMinY()));
    return Svg.path(damage(input).isEmpty() ? "edge" : "edge damaged", steps);
  }

  private DomContent box(PlanNode node) {
    Rectangle2D box = bounds(node);
    String style = (isSlight(node) ? " slight" : "") + (node.arising().isEmpty() ? "" : " origin");
    Svg group =
        new Svg("g")
            .withClass("node" + style)
            .movedBy(Math.round(box.getX()), Math.round(box.getY()))
            .attr("data-node", node.id())
            .attr("tabindex", 0)
            .attr("role", "button")
            .attr("aria-pressed", String.valueOf(node.id() == root.id()))
            .with(new Svg("title").withText(node.operator() + " " + node.detail()))
            .with(new Svg("rect").sized(WIDTH, Math.round(box.getHeight())).attr("rx", 6));
    int y = PADDING + 12;
    for (Line line : lines(node)) {
      group.with(Svg.label(PADDING + 2, y, line.text).withClass(line.style));
      y += LINE;
    }
    return group;
  }

  private DomContent details(PlanNode node) {
    List<String> cells = node.counts() == null ? List.of() : Phrases.cells(node.counts());
    DomContent counts =
        each(Ord.zip(cells), cell -> div(dt(Phrases.WORDS.get(cell.i)), dd(cell.e)));
    return div(
            p(b(node.operator()), text(" " + node.detail())),
            cells.isEmpty() ? p("Its rows were not counted.") : dl(counts),
            p(Prose.PLAIN.of(sentence(node))))
        .attr("data-node", node.id())
        .withCondHidden(node.id() != root.id());
  }

  static String sentence(PlanNode node) {
    String usual =
        damage(node).isEmpty()
            ? "Every row is right here."
            : "It passes on the damage that it is given.";
    return Objects.toString(node.note(), node.counts() == null ? "" : usual);
  }

  private static List<Line> lines(PlanNode node) {
    String detail = TextReport.printable(node.detail());
    if (isSlight(node)) {
      return List.of(detail((node.operator().startsWith("Add") ? "adds " : "") + detail));
    }
    List<Line> lines = new ArrayList<>(List.of(new Line("operator", node.operator())));
    List<String> wrapped = WordUtils.wrap(detail, CHARACTERS, "\n", true).lines().toList();
    wrapped.stream().limit(1).forEach(first -> lines.add(new Line("detail", first)));
    if (wrapped.size() > 1) {
      lines.add(detail(String.join(" ", Util.skip(wrapped))));
    }
    Counts counts = node.counts();
    if (counts != null) {
      String carried =
          damage(node).stream()
              .filter(kind -> !node.arising().contains(kind))
              .map(kind -> " " + mark(kind) + brief(kind.in(counts)))
              .collect(joining());
      lines.add(new Line("counts", brief(counts.similar()) + " right" + carried));
      for (Damage kind : node.arising()) {
        String word = kind.name().toLowerCase(Locale.ROOT);
        lines.add(new Line("arises", mark(kind) + " " + brief(kind.in(counts)) + " " + word));
      }
    }
    return lines;
  }

  private static Line detail(String text) {
    return new Line("detail", StringUtils.abbreviate(text, "…", CHARACTERS));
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
