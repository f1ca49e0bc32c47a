package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TrueValues;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.review.Arcs;
import dev.sunstone.review.ColumnReview;
import dev.sunstone.review.TableReview;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Draws which cells of one column differ in each world, and what they hold there. */
record CellEdits(LabelledTable table, int column, Draws draws) {
  /**
   * Starts on a query of each such cell's {@code id}, its {@code world} and its value {@code v}.
   *
   * @param joint the same without a review, if its cells are not each drawn alone
   */
  Supplier<Relation> start(TableReview review, Optional<Supplier<Relation>> joint) {
    ColumnReview own = review.column(column);
    Arcs arcs = review.arcsOfCells(column, draws.seed(), draws.worlds());
    Supplier<Relation> cells =
        table.engine().storeAhead(own.cells(arcs, draws.seed()), stored -> List.of());
    return () -> {
      Relation all = cells.get();
      if (joint.isEmpty()) {
        return reviewed(own, arcs, all);
      }
      // Where the checks keep their word, what they leave open stays open.
      Relation unlike = select(ID).from(all).where(own.isUnlikeAny());
      return unionAll(
          reviewed(own, arcs, selectAll(all).where(not(own.isUnlikeAny()))),
          select(ID, WORLD, col("v")).from(joint.get().get()).where(ID.in(unlike)));
    };
  }

  /** The same for a column that is taken at the word of its checks. */
  Relation asChecked() {
    Relation cells =
        select(ID, WeightedSampler.seedOf(table, column, draws.seed()).as("seed"))
            .from(table.flaggedRows(List.of(column)))
            .where(table.flag(column));
    return select(ID, WORLD, col("drawn").as("v"))
        .from(draws(draws.values(table, column), cells, list(ID)).apply(draws.worlds()));
  }

  private Relation reviewed(ColumnReview own, Arcs arcs, Relation cells) {
    Relation unflagged = selectAll(cells).where(not(col("is_flagged")));
    List<IntFunction<Relation>> parts = new ArrayList<>();
    if (table.flaggedCells(column) > 0) {
      Relation flagged = selectAll(cells).where(col("is_flagged"));
      parts.add(draws(draws.values(table, column), flagged, own.cellColumns()));
    }
    if (own.habits().values() > 1) {
      parts.add(draws(otherValues(unflagged, own.habits()), unflagged, own.cellColumns()));
    } else {
      // With no other value to take, a wrong cell takes a correction, or else stays.
      Select unchanged = select(own.cellColumns(), WORLD, col("x").as("drawn")).from(unflagged);
      parts.add(count -> unchanged.join(Masks.numbers(1, count)));
    }
    IntFunction<Relation> drawn = count -> unionAll(Sql.map(parts, part -> part.apply(count)));
    Relation mended =
        own.mending().edits(arcs, drawn, draws.worlds(), draws.seed(), table.drawName(column));
    return unionAll(
        asStated(mended),
        select(ID, WORLD, col("v")).from(own.corrections()).join(Masks.numbers(1, draws.worlds())));
  }

  /**
   * What the user has stated is not guessed at. The leader of a {@code dependency} is only a vote,
   * which a review may overrule.
   */
  private Relation asStated(Relation edits) {
    Expr value = coalesce(col("s", "v"), col("e", "v")).as("v");
    return Optional.of(column)
        .filter(own -> table.flaggedCells(own) > 0 && table.tests().determinants(own).isEmpty())
        .flatMap(table.prior()::statedValues)
        .<Relation>map(
            stated ->
                select(list(ID, WORLD).of("e"), value)
                    .from(edits.as("e"))
                    .leftJoin(stated.as("s"), equal("s", "e", ID)))
        .orElse(edits);
  }

  /**
   * An unflagged cell that is wrong takes another value of the column's sample. Among names, a
   * spoilt form of a common one would have shown as that, so those are no likelier than the rest.
   */
  private TrueValues otherValues(Relation cells, ColumnHabits habits) {
    boolean isFlat = habits.isOpenEnded() && table.columns().get(column).type().isText();
    Expr whole = lit(0).asBigint().as(WeightedSampler.DISTRIBUTION);
    Expr weight = isFlat ? lit(1).asBigint() : count();
    return new TrueValues(
        select(ID, col("x"), whole, when(FALSE, col("x")).as("fresh")).from(cells),
        select(whole, col("v"), weight.as("weight")).from(habits.donors()).groupBy(col("v")),
        false,
        false,
        true);
  }

  /**
   * Given a number of worlds, the cells in each with the value {@code drawn} from their {@code
   * seed}.
   */
  IntFunction<Relation> draws(TrueValues values, Relation cells, Exprs carried) {
    WeightedSampler sampler = new WeightedSampler(table.engine(), values, column);
    Select rows = select(carried.of("r"), sampler.terms(col("r", "seed"))).from(cells.as("r"));
    Expr drawn = sampler.value().restored(table.columns().get(column).type());
    return count ->
        WeightedSampler.inEachWorld(List.of(sampler), rows, new Batch(0, count))
            .withItems(carried, WORLD, drawn.as("drawn"));
  }
}
