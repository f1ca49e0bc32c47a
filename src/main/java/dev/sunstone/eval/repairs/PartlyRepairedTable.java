package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Dialect;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A table in the worlds in which only one check's cells are repaired. A duplicate keeps its place
 * in all but those of the check that found it.
 *
 * @param checks those of the batch that change these columns of the table
 */
record PartlyRepairedTable(
    Repairs draws, LabelledTable table, List<Integer> columns, Batch batch, List<TableCheck> checks)
    implements WorldSource.Variation {
  @Override
  public Expr isVarying() {
    return or(each(checks, TableCheck::failed));
  }

  @Override
  public boolean keepsToItsColumns() {
    return true;
  }

  @Override
  public Expr keptIn() {
    return each(checks, check -> when(check.failed(), lit(batch.worldsOf(check)), lit(0))).stream()
        .reduce(batch.masks().full(), Expr::minus);
  }

  /** Only the checks' own cells are drawn, and the rest of each row is joined to them. */
  @Override
  public Optional<Relation> copies(Exprs wanted) {
    List<Integer> drawn = columns.stream().filter(this::isDrawn).toList();
    if (drawn.isEmpty()) {
      return Optional.empty();
    }
    Relation rows = table.flaggedRows(columns);
    Exprs cells =
        each(
            columns,
            c ->
                isDrawn(c)
                    ? when(table.flag(c).of("d"), col("d", c), col("r", c)).as(col(c))
                    : col("r", c));
    List<Relation> parts =
        checks.stream()
            .filter(check -> !check.flagsRows())
            .map(check -> cellsOf(check, drawn, rows, wanted))
            .toList();
    return Optional.of(
        select(cells, each(drawn, table::flag).plus(ID, BIT).of("d"))
            .from(unionAll(parts).as("d"))
            .join(rows.as("r"), equal("r", "d", ID)));
  }

  @Override
  public Expr mayChange(int column) {
    return isDrawn(column) ? table.flag(column) : FALSE;
  }

  @Override
  public Optional<Relation> foundByKey() {
    return table.keyFindsFlaggedRows() ? Optional.of(table.flaggedRows(columns)) : Optional.empty();
  }

  @Override
  public Function<Expr, Relation> inWorld(Consumer<Relation> scratch) {
    Optional<Relation> copies = copies(Exprs.NONE).map(draws.engine()::store);
    copies.ifPresent(scratch);
    Select cells = select(cols(columns));
    return bit -> {
      Relation kept = cells.from(table.rows()).where(keptIn().bitAnd(bit).ne(0));
      return copies
          .map(rows -> unionAll(kept, cells.from(rows).where(BIT.bitAnd(bit).ne(0))))
          .orElse(kept);
    };
  }

  private boolean isDrawn(int column) {
    return checks.stream().anyMatch(check -> check.columns().contains(column));
  }

  /** One check's draws, in its worlds. A flag says whether the cell beside it is one of them. */
  private Relation cellsOf(TableCheck check, List<Integer> drawn, Relation rows, Exprs wanted) {
    List<Integer> own = drawn.stream().filter(check.columns()::contains).toList();
    return select(
            each(drawn, c -> own.contains(c) ? col(c) : nullLike(c, rows).as(col(c))),
            each(drawn, c -> lit(own.contains(c)).as(table.flag(c))),
            ID,
            Op.SHIFT_LEFT.of(BIT, lit(batch.offset(check))).as(BIT))
        .from(draws.repairs(table, own, batch, wanted.plus(check.failed())));
  }

  /** A NULL that a union can unite with this column. */
  private Expr nullLike(int column, Relation rows) {
    return draws.engine().dialect().has(Dialect.Capability.TYPES_NULL_EARLY)
        ? scalar(select(col(column)).from(rows).where(FALSE))
        : NULL;
  }
}
