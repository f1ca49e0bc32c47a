package dev.sunstone.eval.worlds;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.compare.Masks.MASK;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.TRUE;
import static dev.sunstone.sql.Dsl.abs;
import static dev.sunstone.sql.Dsl.and;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.oneIf;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.sum;
import static dev.sunstone.sql.Dsl.unionAll;
import static dev.sunstone.sql.Dsl.when;

import dev.sunstone.check.TableCheck;
import dev.sunstone.connector.Engine;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.plan.RowTrace;
import dev.sunstone.source.Source;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * What single rows of a table add to the figures at one end of their trace. Each is a share of its
 * column's size, which is the sum of all that today's rows add, without their signs.
 */
public record Contributions(Source source, RowTrace trace, RowTrace.End end) {
  public static final Expr SHARE = col("share");

  /** How many times the average row's a share is. */
  public static final Expr TIMES = col("times");

  private static final Expr GROUP = col("g");

  /** A query of each row's {@code id}, {@link #SHARE} and {@link #TIMES}, for each column. */
  public Relation stakes() {
    List<Select> columns = new ArrayList<>();
    Relation rows =
        select(ID, amounts().map(amount -> sum(abs(amount))).byPosition())
            .from(rows(null))
            .groupBy(ID);
    for (Expr amount : amounts()) {
      Expr size = sum(amount).over();
      Expr adding = count().over();
      columns.add(
          select(
                  ID,
                  amount.dividedBy(size).as(SHARE),
                  amount.times(adding).dividedBy(size).as(TIMES))
              .from(rows)
              .where(amount.gt(0)));
    }
    return unionAll(columns);
  }

  /**
   * A query of the {@code id} of each row that one check's repair changes, with the {@link #SHARE}
   * by which that moves each column's figures in the mean world.
   */
  public Relation moves(WorldSource worlds, int count, TableCheck check) {
    Engine engine = source.engine();
    double[] sizes = engine.summarise(select(amounts().map(own -> sum(abs(own)))).from(rows(null)));
    Batch batch =
        new Batch(0, Math.min(count, BatchSize.of(engine, end.node(), count)), List.of(check));
    Expr change = oneIf(MASK.bitAnd(BIT).ne(0)).minus(oneIf(MASK.bitAnd(lit(1)).ne(0)));
    Relation moved;
    try (BatchRun run = new BatchRun(source, worlds, batch, Sharing.NONE)) {
      Relation varying = selectAll(rows(run)).where(MASK.ne(batch.masks().full()), ID.isNotNull());
      Relation byFigure =
          select(ID, amounts().map(amount -> sum(amount.times(change))).byPosition())
              .from(varying)
              .join(batch.masks().worlds(1))
              .where(change.ne(0))
              .groupBy(ID, WORLD, GROUP);
      Relation byRow =
          select(ID, amounts().map(own -> sum(abs(own))).byPosition()).from(byFigure).groupBy(ID);
      moved = engine.overDrawnValues(() -> engine.store(byRow));
    }
    // Where today's rows add nothing, whatever a repair adds is all that there is.
    Function<Integer, Expr> share =
        i ->
            col(i)
                .dividedBy(
                    sizes[i] > 0
                        ? real(sizes[i] * batch.count())
                        : Op.NULL_IF.of(sum(col(i)).over(), lit(0)));
    return unionAll(
        Sql.map(Util.range(sizes.length), i -> select(ID, share.apply(i).as(SHARE)).from(moved)));
  }

  private Exprs amounts() {
    return cols(end.amounts().size());
  }

  /** The amounts by position, with each row's {@code id}, its group and its mask. */
  private Relation rows(@Nullable BatchRun run) {
    Lowering lowering = new Lowering(source.engine(), run, end.node(), false, trace);
    Block rows = lowering.lower(end.node(), true);
    return rows.select(each(end.amounts(), amount -> value(amount, rows)))
        .plus(
            rows.identity().as(ID),
            hash(each(end.groups(), at -> rows.field(at))).as(GROUP),
            lowering.query().mask(rows).as(MASK));
  }

  private static Expr value(RowTrace.Amount amount, Block rows) {
    Expr cell = amount.attribute().map(rows::field).orElse(lit(1));
    Expr filter = amount.filter().map(rows::field).orElse(TRUE);
    return amount.isCounted()
        ? oneIf(and(filter, cell.isNotNull())).asDouble()
        : when(and(filter, Op.IS_FINITE.of(cell.asDouble())), cell.asDouble(), real(0));
  }
}
