package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A reviewed table in a batch of worlds. A row has a copy only in those that edit it.
 *
 * @param changes a relation of each row in each world that edits or removes it: the columns, {@link
 *     #isEdited} for the {@code edited} ones, {@code id}, {@code bit} and {@code is_gone}
 * @param today today's rows, with the worlds that have them otherwise as {@code lost}
 */
record EditedTable(
    List<Integer> columns, List<Integer> edited, Batch batch, Relation changes, Relation today)
    implements WorldSource.Variation {
  static final Expr IS_GONE = col("is_gone");
  private static final Expr LOST = col("lost");

  static EditedTable of(
      LabelledTable table,
      List<Integer> columns,
      List<Integer> edited,
      Batch batch,
      Relation changes) {
    Relation lost = select(ID, bitOr(BIT).as(LOST)).from(changes).groupBy(ID).kept();
    Relation today =
        select(new Expr.Star("r"), LOST.of("k"))
            .from(table.rowsAsDrawn(columns).as("r"))
            .leftJoin(lost.as("k"), equal("k", "r", ID));
    return new EditedTable(columns, edited, batch, changes, today.view());
  }

  static Expr isEdited(int column) {
    return col("edited" + column);
  }

  @Override
  public Optional<Relation> ownRows() {
    return Optional.of(today);
  }

  @Override
  public Expr isVarying() {
    return LOST.isNotNull();
  }

  @Override
  public Expr keptIn() {
    return batch.masks().full().bitAndNot(LOST);
  }

  @Override
  public Optional<Relation> copies(Exprs wanted) {
    return Optional.of(selectAll(changes).where(not(IS_GONE)));
  }

  @Override
  public Expr mayChange(int column) {
    return edited.contains(column) ? isEdited(column) : FALSE;
  }

  @Override
  public Optional<Relation> foundByKey() {
    return Optional.empty();
  }

  @Override
  public Function<Expr, Relation> inWorld(Consumer<Relation> scratch) {
    return bit ->
        unionAll(
            select(cols(columns)).from(today).where(coalesce(LOST, lit(0)).bitAnd(bit).eq(0)),
            select(cols(columns)).from(changes).where(not(IS_GONE), BIT.bitAnd(bit).ne(0)));
  }
}
