package dev.sunstone.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the key of a port that declares none. */
public final class PortKey {
  private PortKey() {}

  /**
   * The port's GROUP BY columns, or else the keys of the inputs that determine its rows, if it
   * shows them in full. Nothing means the whole row.
   *
   * @param saysGroupBy whether the SQL has a GROUP BY, which the plan cannot tell from a DISTINCT
   */
  public static Optional<List<Integer>> infer(TrackedRel plan, boolean saysGroupBy) {
    Dependencies dependencies = new Dependencies(false);
    Dependencies.Rows rows = dependencies.of(plan instanceof Named ? plan.input() : plan);
    if (rows.identities().size() == 1) {
      Optional<Dependencies.Grouping> grouping =
          dependencies
              .grouping(rows.identities().iterator().next())
              .filter(
                  g ->
                      (g.hasCalls() || saysGroupBy)
                          && rows.attributes().containsAll(g.attributes()));
      if (grouping.isPresent()) {
        return Optional.of(
            grouping.get().attributes().stream().map(rows.attributes()::indexOf).sorted().toList());
      }
    }
    List<Integer> candidates =
        IntStream.range(0, plan.width())
            .filter(i -> dependencies.isKeyPart(rows.attributes().get(i)))
            .boxed()
            .toList();
    return dependencies.key(rows, candidates);
  }
}
