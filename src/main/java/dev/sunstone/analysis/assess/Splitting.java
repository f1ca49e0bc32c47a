package dev.sunstone.analysis.assess;

import dev.sunstone.connector.Engine;
import dev.sunstone.plan.AddAttribute;
import dev.sunstone.plan.Attribute;
import dev.sunstone.plan.Exactness;
import dev.sunstone.plan.Named;
import dev.sunstone.plan.Opaque;
import dev.sunstone.plan.Port;
import dev.sunstone.plan.ProductPlan;
import dev.sunstone.plan.Scan;
import dev.sunstone.plan.TrackedRel;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Whether {@code split} is to evaluate a port, and on which plan. */
public record Splitting(Engine engine, ProductPlan product, PortQuery query, Port plan) {
  /** Above this many rows in flagged tables, sampling inside the database is much the faster. */
  private static final long MOST_ROWS_TO_SPLIT = 2_000_000;

  /** It sends statements of its own for each flagged column and each function of one. */
  private static final long MOST_STEPS = 24;

  private static final int LARGEST_FUNCTION = 500;

  public static final String EXACT_UNFOLDED = "it is exact for this plan, taken as one query";

  /** Why {@code auto} need not try it. */
  Optional<String> obstacle() {
    return Exactness.uncovered(plan)
        .map(Splitting::reached)
        .or(this::impossible)
        .or(() -> tooLarge(plan))
        .or(() -> tooLong(plan));
  }

  /**
   * Two tests of one cell are one function only if the optimiser sees both, so definitions may have
   * to be unfolded.
   */
  Port best() {
    return Optional.of(plan)
        .filter(own -> own.nodes(Named.class).size() > 1 && Exactness.splitsTwice(own))
        .flatMap(own -> query.unfolded(true))
        .map(whole -> new Port(product.of(whole), plan.name(), plan.shape()))
        .filter(whole -> Exactness.uncovered(whole).isEmpty())
        .orElse(plan);
  }

  Optional<String> impossible() {
    if (plan.nodes(Scan.class).stream().anyMatch(scan -> scan.table().review().isPresent())) {
      return Optional.of("`split` cannot follow the rates that each world draws from a review");
    }
    if (!Exactness.isSmall(plan)) {
      return Optional.of("`split` would compute its shared parts too often");
    }
    return engine.sharesRows()
        ? plan.nodes(Scan.class).stream()
            .filter(Scan::isReached)
            .flatMap(scan -> product.flags().whyDependent(scan.table(), scan.columns()).stream())
            .findFirst()
            .map(why -> "`split` takes each cell alone, and " + why)
        : Optional.of("`split` would bring rows out of the cluster");
  }

  private static String reached(TrackedRel node) {
    return node instanceof Opaque part
        ? "flags reach a part that is rerun (" + part.sql().reason() + ")"
        : "flags reach the "
            + node.operator()
            + " ("
            + StringUtils.abbreviate(node.detail(), 60)
            + ")";
  }

  private static Optional<String> tooLarge(Port port) {
    long rows =
        port.nodes(Scan.class).stream()
            .filter(Scan::isReached)
            .mapToLong(scan -> scan.table().rowCount())
            .sum();
    return rows > MOST_ROWS_TO_SPLIT
        ? Optional.of(String.format(Locale.ROOT, "its flagged tables have %,d rows", rows))
        : Optional.empty();
  }

  private static Optional<String> tooLong(Port port) {
    long steps =
        port.nodes()
            .flatMap(
                node ->
                    node instanceof AddAttribute add
                        ? Stream.of(add.added())
                        : node instanceof Scan ? node.attributes().stream() : Stream.empty())
            .filter(Attribute::flagged)
            .count();
    if (steps > MOST_STEPS) {
      return Optional.of(
          String.format(Locale.ROOT, "it has %,d flagged columns and functions of them", steps));
    }
    return port.nodes(AddAttribute.class).stream()
        .filter(add -> add.added().flagged() && add.function().nodeCount() > LARGEST_FUNCTION)
        .findFirst()
        .map(add -> "`split` would send a very long expression several times");
  }
}
