package dev.sunstone.check;

import static dev.sunstone.sql.Dsl.*;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What tells a table's rows apart: its key, once that is verified, or else their cells. */
final class RowIdentity {
  private final LabelledTable table;
  private final boolean keyIsEnforced;
  private final Map<Boolean, Boolean> keyHolds = new HashMap<>();
  private final Supplier<Relation> numberedRows = Suppliers.memoize(this::number);

  RowIdentity(LabelledTable table, boolean keyIsEnforced) {
    this.table = table;
    this.keyIsEnforced = keyIsEnforced;
  }

  /** As {@link LabelledTable#identifiedRows}. */
  Relation rows(Collection<Integer> wanted) {
    return keyHolds(false)
        ? selectAll(table.rows(Sql.concat(table.key(), List.copyOf(wanted))))
            .plus(table.keyHash().as(LabelledTable.ID))
            .view()
        : numberedRows.get();
  }

  boolean keyHolds(boolean sparingFlagged) {
    return !table.key().isEmpty()
        && (keyIsEnforced
            || keyHolds.computeIfAbsent(
                sparingFlagged, absent -> keyRises() || !keyRepeats(sparingFlagged)));
  }

  /** The identity of a row that no key tells apart. The salt keeps two numberings from meeting. */
  Expr hashAndOrdinal(String salt) {
    Expr content = hash(cols(table.columns().size()));
    return hash(content, lit(salt), rowNumber(partitionBy(content), orderBy(LabelledTable.EXTRA)));
  }

  /**
   * Most tables are stored in the order of their key. DuckDB keeps it, and needs no hash table to
   * see that.
   */
  private boolean keyRises() {
    if (!table.engine().keepsRowOrder()) {
      return false;
    }
    Expr rises = FALSE;
    for (Expr cell : Lists.reverse(cols(table.key()))) {
      Expr before = Op.LAG.of(cell).over();
      rises = or(cell.gt(before), and(cell.eq(before), rises));
    }
    Relation steps =
        select(rises.as("rises"), rowNumber().as("place")).from(table.rows(table.key()));
    return !table
        .engine()
        .exists(selectAll(steps).where(col("place").gt(1), col("rises").isNotTrue()));
  }

  private boolean keyRepeats(boolean sparingFlagged) {
    List<Integer> key = table.key();
    Select repeated = select(lit(1)).from(table.rows(key)).groupBy(cols(key)).having(count().gt(1));
    Expr areAllFlagged = Op.BOOL_AND.of(table.flag(key.get(0)));
    return table.engine().exists(repeated.having(onlyIf(sparingFlagged, not(areAllFlagged))));
  }

  private Relation number() {
    return selectAll(table.rows()).plus(hashAndOrdinal("any").as(LabelledTable.ID)).kept();
  }

  /** As {@link LabelledTable#rowsAsDrawn}. */
  Relation rowsAsDrawn(Collection<Integer> wanted, BooleanSupplier keyTellsFlaggedApart) {
    if (!table.hasFlaggedRows() || (keyHolds(false) && keyTellsFlaggedApart.getAsBoolean())) {
      return rows(wanted);
    }
    List<Integer> columns = wanted.stream().distinct().toList();
    Select shown =
        select(
            LabelledTable.ID,
            LabelledTable.EXTRA,
            cols(columns),
            each(columns.stream().filter(table::isChecked).toList(), table::flag),
            LabelSql.outcomes(table.checks()));
    return unionAll(
            shown.from(table.wholeIdentifiedRows()).where(table.isSuspect().isNotTrue()),
            shown.from(table.flaggedRows(wanted)))
        .view();
  }

  boolean keyIsEnforced() {
    return keyIsEnforced;
  }
}
