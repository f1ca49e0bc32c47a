package dev.sunstone.app.report;

import dev.sunstone.analysis.assess.PlanNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** Draws a plan as a tree with the counts beside it. Rows flow from the bottom to the top. */
public final class PlanText {
  private static final int LONGEST_DETAIL = 110;

  private final List<Line> lines = new ArrayList<>();
  private final Set<String> reasons = new HashSet<>();
  private final boolean hasCounts;

  private record Line(List<String> counts, String text) {}

  private PlanText(boolean hasCounts) {
    this.hasCounts = hasCounts;
  }

  public static List<String> lines(PlanNode root) {
    PlanText text = new PlanText(root.counts() != null);
    text.add(root, "", "");
    Grid<Line> grid = Grid.of(text.lines);
    Ord.forEach(
        Phrases.WORDS,
        (word, i) -> grid.right(text.hasCounts ? word : "", line -> line.counts.get(i)));
    return Util.skip(grid.left("", Line::text).lines(), text.hasCounts ? 0 : 1);
  }

  /**
   * A chain of single inputs stays at one depth, or a plan's many small steps would run off the
   * page.
   */
  private void add(PlanNode node, String lead, String indent) {
    List<String> counts =
        node.counts() == null
            ? Collections.nCopies(4, hasCounts ? "-" : "")
            : Phrases.cells(node.counts());
    String detail = StringUtils.abbreviate(node.detail(), LONGEST_DETAIL);
    String repeat = node.sameAs() == null ? "" : ", as above";
    lines.add(new Line(counts, lead + node.operator() + "  " + detail + repeat));
    List<PlanNode> inputs = node.inputs();
    // The reason that there are no counts is often the same all the way down.
    if (node.note() != null && (node.counts() != null || reasons.add(node.note()))) {
      String note = indent + (inputs.isEmpty() ? "  " : "│ ") + "» " + node.note();
      lines.add(new Line(Collections.nCopies(4, ""), note));
    }
    if (inputs.size() == 1) {
      String deeper = node.id() == 0 ? indent + "  " : indent;
      add(inputs.get(0), deeper, deeper);
      return;
    }
    for (int i = 0; i < inputs.size(); i++) {
      boolean last = i == inputs.size() - 1;
      add(inputs.get(i), indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
    }
  }
}
