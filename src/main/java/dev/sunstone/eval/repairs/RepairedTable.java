package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A table in its repairs. A flagged row has a copy for each, and a duplicate is in none. */
record RepairedTable(Repairs draws, LabelledTable table, List<Integer> columns, Batch batch)
    implements WorldSource.Variation {
  @Override
  public Expr isVarying() {
    return table.isFlagged(columns);
  }

  @Override
  public boolean keepsToItsColumns() {
    return true;
  }

  @Override
  public Expr keptIn() {
    return Masks.only(0);
  }

  @Override
  public Optional<Relation> copies(Exprs wanted) {
    return draws.among(table, columns).isEmpty()
        ? Optional.empty()
        : Optional.of(draws.copies(table, columns, batch, wanted));
  }

  @Override
  public Expr mayChange(int column) {
    return table.flag(column);
  }

  @Override
  public Optional<Relation> foundByKey() {
    return table.keyFindsFlaggedRows() ? Optional.of(table.flaggedRows(columns)) : Optional.empty();
  }

  /** Only the drawn cells are stored, and the others are joined to them in each world. */
  @Override
  public Function<Expr, Relation> inWorld(Consumer<Relation> scratch) {
    List<Integer> flagged = draws.among(table, columns);
    Relation steady =
        select(cols(columns)).from(table.rows()).where(isVarying().isNotTrue()).view();
    if (flagged.isEmpty()) {
      return bit -> steady;
    }
    Select copies =
        select(each(columns, column -> col(flagged.contains(column) ? "d" : "r", column)))
            .from(table.flaggedRows(columns).as("r"))
            .join(draws.store(table, batch, scratch).as("d"), equal("d", "r", ID));
    return bit -> {
      Relation own = copies.where(BIT.of("d").bitAnd(bit).ne(0));
      // PostgreSQL would join them anew for each run of a correlated sub-query. An engine that
      // keeps rows would pay for a table in each world.
      return unionAll(steady, draws.engine().keepsRows() ? own : own.once());
    };
  }
}
