package dev.sunstone.plan;

import dev.sunstone.catalog.Table;
import dev.sunstone.check.TableCheck;
import dev.sunstone.plan.ColumnLineage.Origin;
import dev.sunstone.plan.ColumnLineage.Use;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds the attributes that copy an input's key, or either end of a {@code reference}. */
public final class Identifiers {
  private Identifiers() {}

  public static Set<Integer> of(TrackedRel plan, List<TableCheck> checks) {
    List<Set<Origin>> origins = ColumnLineage.of(plan).attributes();
    boolean isOpaque = !plan.nodes(Opaque.class).isEmpty();
    Set<Integer> found = new HashSet<>();
    for (int at = 0; at < plan.width(); at++) {
      String name = plan.attributes().get(at).name();
      // What an opaque node copies can be told by its name alone.
      Predicate<Origin> isCopy =
          origin ->
              origin.use() == Use.IDENTITY
                  || (isOpaque && origin.column().name().equalsIgnoreCase(name));
      List<Origin> read = origins.get(at).stream().filter(isCopy.or(any -> !isOpaque)).toList();
      if (!read.isEmpty()
          && read.stream().allMatch(isCopy.and(own -> identifies(own.column(), checks)))) {
        found.add(at);
      }
    }
    return found;
  }

  public static boolean identifies(InputColumn column, List<TableCheck> checks) {
    return column.table().key().contains(column.position())
        || checks.stream().anyMatch(check -> isEndOf(check, column));
  }

  private static boolean isEndOf(TableCheck check, InputColumn column) {
    boolean isChild =
        check.table().equals(column.table()) && check.subject().contains(column.position());
    Table table = column.table().table();
    return check.orphans().stream()
        .anyMatch(
            own -> isChild || (own.parent().equals(table) && own.to().contains(column.position())));
  }
}
