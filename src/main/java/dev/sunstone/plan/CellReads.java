package dev.sunstone.plan;

import dev.sunstone.eval.compare.Shape;
import dev.sunstone.product.Tolerance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.util.Util;

/**
 * Looks for a flagged cell that two functions read. Each would split on it as if the other had not.
 */
final class CellReads {
  /**
   * What happens to an attribute higher up: the functions that read it, and how the port uses it.
   */
  private record Use(int functions, boolean decides, boolean measured) {
    static final Use NONE = new Use(0, false, false);

    Use plus(Use other) {
      return new Use(
          functions + other.functions, decides || other.decides, measured || other.measured);
    }
  }

  private CellReads() {}

  static Optional<String> doubt(Port port) {
    Shape shape = port.shape();
    List<Use> uses = new ArrayList<>();
    for (int i = 0; i < port.width(); i++) {
      int functions = shape.tolerance(i).equals(Tolerance.NONE) ? 0 : 1;
      uses.add(new Use(functions, shape.key().contains(i), shape.isMeasured(i)));
    }
    return below(port.input(), uses);
  }

  private static Optional<String> below(TrackedRel node, List<Use> uses) {
    if (!node.isReached()) {
      return Optional.empty();
    }
    if (node instanceof Scan || node instanceof AddAttribute) {
      for (int i = node instanceof Scan ? 0 : node.width() - 1; i < node.width(); i++) {
        if (node.attributes().get(i).flagged() && uses.get(i).functions() > 1) {
          return Optional.of(
              "the flagged " + node.attributes().get(i).name() + " is read by two functions");
        }
      }
    }
    if (node instanceof CrossProduct product) {
      int left = product.input().width();
      return below(product.input(), uses.subList(0, left))
          .or(() -> below(product.right(), uses.subList(left, uses.size())));
    }
    if (node instanceof Scan || node instanceof UnionAll) {
      return node.children().stream().flatMap(branch -> below(branch, uses).stream()).findFirst();
    }
    List<Use> in = new ArrayList<>(Collections.nCopies(node.input().width(), Use.NONE));
    for (int i = 0;
        i < Math.min(uses.size(), node instanceof DropAttribute ? uses.size() : in.size());
        i++) {
      int position = node instanceof DropAttribute drop ? drop.kept().get(i) : i;
      in.set(position, in.get(position).plus(uses.get(i)));
    }
    if (node instanceof AddAttribute add) {
      boolean decides = Util.last(uses).decides();
      for (int argument : add.arguments()) {
        Attribute read = add.attributes().get(argument);
        // A test narrows what its arguments can truly be, but a value that decides later does not.
        if (read.flagged() && decides && !add.isTest() && in.get(argument).measured()) {
          return Optional.of(
              "the flagged "
                  + read.name()
                  + " is both shown and read through "
                  + add.added().name());
        }
        in.set(argument, in.get(argument).plus(new Use(1, decides || add.isTest(), false)));
      }
    }
    return below(node.input(), in);
  }
}
