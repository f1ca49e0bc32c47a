package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.connector.Engine;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A table whose repairs also have the rows that it misses.
 *
 * @param present how the rows that it has vary
 * @param flagged those of the columns that have flags
 * @param missed a query of {@link RowDraws}
 */
record CompletedTable(
    Engine engine,
    WorldSource.Variation present,
    List<Integer> columns,
    List<Integer> flagged,
    Relation missed)
    implements WorldSource.Variation {
  @Override
  public Optional<Relation> ownRows() {
    return present.ownRows();
  }

  @Override
  public Expr isVarying() {
    return present.isVarying();
  }

  @Override
  public boolean keepsToItsColumns() {
    return present.keepsToItsColumns();
  }

  @Override
  public Expr keptIn() {
    return present.keptIn();
  }

  @Override
  public Optional<Relation> copies(Exprs wanted) {
    Exprs names = cols(columns).plus(ID, BIT);
    Exprs flags =
        list(flagged.stream().map(present::mayChange).filter(flag -> !flag.equals(FALSE)).toList());
    Relation added = select(names, flags.map(FALSE::as)).from(missed);
    return Optional.of(
        present
            .copies(wanted)
            .map(rows -> unionAll(select(names, flags).from(rows), added))
            .orElse(added));
  }

  @Override
  public Expr mayChange(int column) {
    return present.mayChange(column);
  }

  @Override
  public Optional<Relation> foundByKey() {
    return Optional.empty();
  }

  @Override
  public Function<Expr, Relation> inWorld(Consumer<Relation> scratch) {
    Function<Expr, Relation> others = present.inWorld(scratch);
    Relation drawn = engine.store(missed);
    scratch.accept(drawn);
    return bit ->
        unionAll(others.apply(bit), select(cols(columns)).from(drawn).where(BIT.bitAnd(bit).ne(0)));
  }
}
