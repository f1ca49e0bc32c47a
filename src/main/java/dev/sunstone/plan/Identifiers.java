package dev.sunstone.plan;

import dev.sunstone.check.TableCheck;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.Util;

/** Finds the attributes that copy an input's key, or either end of a {@code reference}. */
public final class Identifiers {
  private Identifiers() {}

  public static Set<Integer> of(TrackedRel plan, List<TableCheck> checks) {
    List<Set<ColumnLineage.Origin>> origins = ColumnLineage.of(plan).attributes();
    boolean isOpaque = !plan.nodes(Opaque.class).isEmpty();
    return Util.range(plan.width()).stream()
        .filter(
            at -> {
              // What an opaque node copies can be told by its name alone.
              List<ColumnLineage.Origin> copied =
                  origins.get(at).stream()
                      .filter(
                          origin ->
                              !isOpaque
                                  || origin.use() == ColumnLineage.Use.IDENTITY
                                  || origin
                                      .column()
                                      .name()
                                      .equalsIgnoreCase(plan.attributes().get(at).name()))
                      .toList();
              return !copied.isEmpty()
                  && copied.stream()
                      .allMatch(
                          origin ->
                              (isOpaque || origin.use() == ColumnLineage.Use.IDENTITY)
                                  && identifies(origin.column(), checks));
            })
        .collect(Collectors.toSet());
  }

  public static boolean identifies(InputColumn column, List<TableCheck> checks) {
    return column.table().key().contains(column.position())
        || checks.stream()
            .anyMatch(
                check ->
                    check
                        .orphans()
                        .filter(
                            orphans ->
                                (check.table().equals(column.table())
                                        && check.subject().contains(column.position()))
                                    || (orphans.parent().equals(column.table().table())
                                        && orphans.to().contains(column.position())))
                        .isPresent());
  }
}
