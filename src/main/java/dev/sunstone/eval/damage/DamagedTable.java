package dev.sunstone.eval.damage;

import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.TRUE;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.unionAll;

import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A table in a batch of worlds that strike it.
 *
 * @param today its rows with their {@code id}, and as {@link #LOST} the worlds that have them
 *     otherwise
 * @param added queries of the rows that those worlds have instead, or besides
 */
record DamagedTable(List<Integer> columns, Masks masks, Relation today, List<Relation> added)
    implements WorldSource.Variation {
  static final Expr LOST = col("lost");

  @Override
  public Optional<Relation> ownRows() {
    return Optional.of(today);
  }

  @Override
  public Expr isVarying() {
    return LOST.ne(0);
  }

  @Override
  public Expr keptIn() {
    return masks.full().minus(LOST);
  }

  @Override
  public Optional<Relation> copies(Exprs wanted) {
    return added.isEmpty() ? Optional.empty() : Optional.of(unionAll(added));
  }

  @Override
  public Expr mayChange(int column) {
    return TRUE;
  }

  @Override
  public Optional<Relation> foundByKey() {
    return Optional.empty();
  }

  @Override
  public Function<Expr, Relation> inWorld(Consumer<Relation> scratch) {
    Optional<Relation> copies = copies(Exprs.NONE).map(Relation::kept);
    copies.ifPresent(scratch);
    return bit -> {
      Relation spared = select(cols(columns)).from(today).where(LOST.bitAnd(bit).eq(0));
      return copies
          .map(
              rows ->
                  unionAll(spared, select(cols(columns)).from(rows).where(BIT.bitAnd(bit).ne(0))))
          .orElse(spared);
    };
  }
}
