package dev.sunstone.eval.repairs;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.Batch;
import dev.sunstone.syntax.Sql;
import java.util.ArrayList;
import java.util.List;

/** Adds to a table's repairs the worlds in which only one check's cells are repaired. */
record PartialRepairs(LabelledTable table, List<Integer> columns, Batch batch) {
  /**
   * The copies of the flagged rows, each with a mask as its {@code bit}. A row that one check
   * repairs whole needs no second copy.
   *
   * @param whole the repairs of every flagged row, duplicates too
   */
  String of(String whole) {
    List<Integer> flagged = Repairs.flagged(table, columns);
    List<Integer> variants =
        batch.variants(table, columns).stream().filter(v -> !batch.check(v).flagsRows()).toList();
    StringBuilder needed =
        new StringBuilder("CASE variant WHEN 0 THEN NOT r." + LabelledTable.EXTRA);
    StringBuilder shared = new StringBuilder("1");
    for (int variant : variants) {
      TableCheck check = batch.check(variant);
      List<String> left =
          Sql.map(
              flagged.stream().filter(c -> !check.columns().contains(c)).toList(),
              c -> "r." + table.flag(c));
      String leavesFlags = Sql.or(Sql.concat(left, "r." + LabelledTable.EXTRA));
      needed.append(" WHEN %d THEN r.%s AND %s".formatted(variant, check.failed(), leavesFlags));
      shared.append(
          " + CASE WHEN r.%s AND NOT %s THEN %d ELSE 0 END"
              .formatted(check.failed(), leavesFlags, 1L << variant));
    }
    List<String> items = new ArrayList<>();
    for (int column : columns) {
      String cell = Sql.column(column);
      if (flagged.contains(column)) {
        List<Integer> covering =
            variants.stream().filter(v -> batch.check(v).columns().contains(column)).toList();
        String isRepaired =
            "variant IN (0" + Sql.clause(",", Sql.map(covering, Object::toString)) + ")";
        items.add("CASE WHEN %s THEN d.%s ELSE r.%2$s END AS %2$s".formatted(isRepaired, cell));
        items.add("(%s AND r.%s) AS %2$s".formatted(isRepaired, table.flag(column)));
      } else {
        items.add("d." + cell);
      }
    }
    return "SELECT %s, d.id, CASE variant WHEN 0 THEN d.bit * (%s) ELSE d.bit << variant END AS bit FROM (%s) AS d JOIN %s AS r ON r.id = d.id JOIN (VALUES (0)%s) AS variants(variant) ON %s END"
        .formatted(
            Sql.list(items),
            shared,
            whole,
            table.flaggedRows(columns),
            Sql.clause(",", Sql.map(variants, variant -> "(" + variant + ")")),
            needed);
  }
}
