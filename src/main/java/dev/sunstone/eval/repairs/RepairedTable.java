package dev.sunstone.eval.repairs;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A table in its repairs. A flagged row has a copy for each, and a duplicate is in none. */
record RepairedTable(Repairs draws, LabelledTable table, List<Integer> columns, Batch batch)
    implements WorldSource.Variation {
  @Override
  public String isVarying() {
    return table.isFlagged(columns);
  }

  @Override
  public boolean keepsToItsColumns() {
    return true;
  }

  @Override
  public String keptIn() {
    return Masks.only(0);
  }

  @Override
  public Optional<String> copies(List<String> wanted) {
    return draws.among(table, columns).isEmpty()
        ? Optional.empty()
        : Optional.of(
            draws.repairs(table, columns, batch, Sql.concat(wanted, "NOT " + LabelledTable.EXTRA)));
  }

  @Override
  public String mayChange(int column) {
    return table.flag(column);
  }

  @Override
  public Optional<String> foundByKey() {
    return table.keyFindsFlaggedRows() ? Optional.of(table.flaggedRows(columns)) : Optional.empty();
  }

  /** Only the drawn cells are stored, and the others are joined to them in each world. */
  @Override
  public UnaryOperator<String> inWorld(Consumer<String> scratch) {
    Engine engine = draws.engine();
    List<Integer> flagged = draws.among(table, columns);
    String rows = table.flaggedRows(columns);
    String names = Sql.list(columns, Sql::column);
    String steady =
        "SELECT %s FROM %s WHERE %s IS NOT TRUE".formatted(names, table.rows(), isVarying());
    if (flagged.isEmpty()) {
      return bit -> steady;
    }
    String drawn = draws.store(table, batch, scratch);
    String cells =
        Sql.list(columns, column -> (flagged.contains(column) ? "d." : "r.") + Sql.column(column));
    return bit -> {
      String copies =
          "SELECT %s FROM %s AS r JOIN %s AS d ON d.id = r.id WHERE %s <> 0"
              .formatted(cells, rows, drawn, engine.dialect().bitAnd("d.bit", bit));
      // PostgreSQL would join them anew for each run of a correlated sub-query.
      return steady
          + " UNION ALL "
          + (engine.keepsRows() ? copies : "SELECT * FROM " + engine.store(copies));
    };
  }
}
