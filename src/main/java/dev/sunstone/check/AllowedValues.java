package dev.sunstone.check;

import static java.util.stream.Collectors.joining;

import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The {@code values} of a {@code domain} check, as they were written and as SQL. */
record AllowedValues(int check, int column, Map<String, String> literals) {
  private static final double MANY_SHARE = 0.02;
  private static final long MANY_CELLS = 5;

  /** An export that spoils every cell of one value leaves the prior no way to draw it. */
  void warnIfOneIsLost(LabelledTable table, Warnings warnings) {
    TableCheck domain = new TableCheck(table, check);
    if (literals.isEmpty()
        || domain.flagged() < Math.max(MANY_CELLS, MANY_SHARE * table.rowCount())) {
      return;
    }
    String select =
        "SELECT DISTINCT %s FROM %s WHERE NOT %s AND %1$s IN (%s)"
            .formatted(
                Sql.column(column),
                table.rows(List.of(column)),
                table.flag(column),
                Sql.list(List.copyOf(literals.values())));
    List<String> names = List.copyOf(literals.keySet());
    String place =
        Util.range(names.size()).stream()
            .map(
                i ->
                    " WHEN "
                        + Sql.column(column)
                        + " = "
                        + literals.get(names.get(i))
                        + " THEN "
                        + i)
            .collect(joining("", "CAST(CASE", " END AS INTEGER)"));
    Set<String> seen =
        Set.copyOf(
            table
                .engine()
                .list(
                    "SELECT " + place + " FROM " + Sql.derived(select),
                    row -> literals.getOrDefault(names.get(row.getInt(1)), "")));
    List<String> lost = names.stream().filter(name -> !seen.contains(literals.get(name))).toList();
    if (!lost.isEmpty()) {
      warnings.add(
          "value-never-seen",
          "Check %s flags %d cells, and no unflagged cell holds %s. If that is what the flagged ones were, no repair can draw it, and the estimate is off. Did an export rewrite it?"
              .formatted(
                  domain.name(),
                  domain.flagged(),
                  StringUtils.abbreviate(Sql.list(lost, name -> "`" + name + "`"), 100)));
    }
  }
}
