package dev.sunstone.check;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sunstone.connector.Dialect;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;

/** What tells a table's rows apart: its key, once that is verified, or else their cells. */
final class RowIdentity {
  private final LabelledTable table;
  private final boolean keyIsEnforced;
  private final Map<Boolean, Boolean> keyHolds = new HashMap<>();
  private final Supplier<String> numberedRows = Suppliers.memoize(this::number);

  RowIdentity(LabelledTable table, boolean keyIsEnforced) {
    this.table = table;
    this.keyIsEnforced = keyIsEnforced;
  }

  /** As {@link LabelledTable#identifiedRows}. */
  String rows(Collection<Integer> wanted) {
    return keyHolds(false)
        ? table
            .engine()
            .view(
                "SELECT *, %s AS %s FROM %s"
                    .formatted(
                        table.keyHash(),
                        LabelledTable.ID,
                        table.rows(Sql.concat(table.key(), List.copyOf(wanted)))))
        : numberedRows.get();
  }

  boolean keyHolds(boolean sparingFlagged) {
    return !table.key().isEmpty()
        && (keyIsEnforced
            || keyHolds.computeIfAbsent(
                sparingFlagged, absent -> keyRises() || !keyRepeats(sparingFlagged)));
  }

  /** The identity of a row that no key tells apart. The salt keeps two numberings from meeting. */
  String hashAndOrdinal(String salt) {
    Dialect dialect = table.engine().dialect();
    String content = dialect.hash(Sql.columns(table.columns().size()));
    return dialect.hash(
        content,
        salt,
        "row_number() OVER (PARTITION BY " + content + " ORDER BY " + LabelledTable.EXTRA + ")");
  }

  /**
   * Most tables are stored in the order of their key. DuckDB keeps it, and needs no hash table to
   * see that.
   */
  private boolean keyRises() {
    List<Integer> key = table.key();
    String rises = "FALSE";
    for (int column : Lists.reverse(key)) {
      rises =
          "(%1$s > lag(%1$s) OVER () OR (%1$s = lag(%1$s) OVER () AND %2$s))"
              .formatted(Sql.column(column), rises);
    }
    return table.engine().keepsRowOrder()
        && !table
            .engine()
            .exists(
                "SELECT 1 FROM (SELECT %s AS rises, row_number() OVER () AS place FROM %s) WHERE place > 1 AND rises IS NOT TRUE"
                    .formatted(rises, table.rows(key)));
  }

  private boolean keyRepeats(boolean sparingFlagged) {
    List<Integer> key = table.key();
    return table
        .engine()
        .exists(
            "SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1%s"
                .formatted(
                    table.rows(key),
                    Sql.list(key, Sql::column),
                    sparingFlagged ? " AND NOT bool_and(" + table.flag(key.get(0)) + ")" : ""));
  }

  private String number() {
    return table
        .engine()
        .store(
            "SELECT *, %s AS %s FROM %s"
                .formatted(hashAndOrdinal("'any'"), LabelledTable.ID, table.rows()));
  }

  /** As {@link LabelledTable#rowsAsDrawn}. */
  String rowsAsDrawn(Collection<Integer> wanted, BooleanSupplier keyTellsFlaggedApart) {
    if (!table.hasFlaggedRows() || (keyHolds(false) && keyTellsFlaggedApart.getAsBoolean())) {
      return rows(wanted);
    }
    List<String> items = new ArrayList<>(List.of(LabelledTable.ID, LabelledTable.EXTRA));
    wanted.stream().distinct().forEach(column -> items.add(Sql.column(column)));
    wanted.stream()
        .distinct()
        .filter(table::isChecked)
        .forEach(column -> items.add(table.flag(column)));
    Util.range(table.checks().size()).forEach(check -> items.add(LabelSql.failed(check)));
    return table
        .engine()
        .view(
            "SELECT %s FROM %s WHERE %s IS NOT TRUE UNION ALL SELECT %1$s FROM %s"
                .formatted(
                    Sql.list(items),
                    table.wholeIdentifiedRows(),
                    table.failsAnyCheck(),
                    table.flaggedRows(wanted)));
  }
}
