package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.problem.Warnings;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/** The {@code values} of a {@code domain} check, as they were written and as literals. */
record AllowedValues(int check, int column, Map<String, Expr> literals) {
  private static final double MANY_SHARE = 0.02;
  private static final long MANY_CELLS = 5;

  /** An export that spoils every cell of one value leaves the prior no way to draw it. */
  void warnIfOneIsLost(LabelledTable table, Warnings warnings) {
    TableCheck domain = new TableCheck(table, check);
    if (literals.isEmpty()
        || domain.flagged() < Math.max(MANY_CELLS, MANY_SHARE * table.rowCount())) {
      return;
    }
    Expr cell = col(column);
    Exprs values = list(literals.values());
    Relation held =
        select(cell)
            .distinct()
            .from(table.rows(List.of(column)))
            .where(not(table.flag(column)), cell.in(values));
    Expr place =
        Op.CASE.of(
            each(Util.range(values.size()), i -> Op.WHEN.of(cell.eq(values.get(i)), lit(i))));
    List<Expr> seen =
        table.engine().list(select(place).from(held), row -> values.get(row.getInt(1)));
    List<String> lost =
        literals.keySet().stream().filter(name -> !seen.contains(literals.get(name))).toList();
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
