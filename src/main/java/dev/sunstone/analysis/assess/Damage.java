package dev.sunstone.analysis.assess;

import dev.sunstone.eval.compare.Counts;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.AddBoolean;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.Collapse;
import dev.sunstone.plan.CrossProduct;
import dev.sunstone.plan.DropAttribute;
import dev.sunstone.plan.FilterBoolean;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.TrackedRel;
import dev.sunstone.plan.UnionAll;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The three ways in which a row is bad. */
public enum Damage {
  WRONG,
  MISSING,
  SPURIOUS;

  /** Sampling alone moves a share a little from node to node. */
  private static final double NOTICEABLE_RISE = 1.05;

  public double in(Counts counts) {
    return switch (this) {
      case WRONG -> counts.different();
      case MISSING -> counts.missed();
      case SPURIOUS -> counts.extra();
    };
  }

  /**
   * What arises at a node: it acts on flagged cells or rows, and leaves a larger share so than it
   * was given.
   */
  public static Set<Damage> arisingAt(
      TrackedRel node, Counts counts, Function<TrackedRel, Optional<Counts>> countsOf) {
    Set<Damage> arising = EnumSet.noneOf(Damage.class);
    boolean onlyCarries =
        node instanceof Named
            || node instanceof CrossProduct
            || node instanceof UnionAll
            || node instanceof AddAttribute
            || node instanceof AddBoolean
            || node instanceof DropAttribute;
    boolean decidesRightly =
        node instanceof FilterBoolean
            && node.decidingAttributes().stream().noneMatch(Attribute::flagged);
    List<Optional<Counts>> given =
        (node instanceof Collapse collapse ? List.of(collapse.outer()) : node.children())
            .stream().map(countsOf).toList();
    if (onlyCarries || decidesRightly || given.stream().anyMatch(Optional::isEmpty)) {
      return arising;
    }
    // A test on a flagged cell loses rows, even if it also drops many that were wrong.
    boolean decides = node instanceof FilterBoolean || node instanceof Collapse;
    double badBefore =
        given.stream().mapToDouble(input -> badShare(input.orElseThrow())).max().orElse(0);
    if (!decides && NOTICEABLE_RISE * badShare(counts) < badBefore) {
      return arising;
    }
    for (Damage kind : values()) {
      double before =
          given.stream().mapToDouble(input -> kind.share(input.orElseThrow())).max().orElse(0);
      if (kind.share(counts) > NOTICEABLE_RISE * before
          && !(kind == WRONG && node instanceof FilterBoolean)) {
        arising.add(kind);
      }
    }
    return arising;
  }

  private static double badShare(Counts counts) {
    return Stream.of(values()).mapToDouble(kind -> kind.share(counts)).sum();
  }

  private double share(Counts counts) {
    return in(counts) < 1e-6 ? 0 : in(counts) / (counts.observed() + counts.missed());
  }
}
