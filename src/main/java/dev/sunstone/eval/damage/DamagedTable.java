package dev.sunstone.eval.damage;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A table in a batch of worlds that strike it. */
record DamagedTable(Strikes strikes, List<Integer> columns, Masks masks, List<Span> spans)
    implements WorldSource.Variation {
  /** The mask of the worlds in which a row is not as it is today. */
  private static final Expr LOST = col("lost");

  private static final Expr BIT = col("bit");

  /**
   * The worlds of a trial that are in the batch. Each has the bit of its number plus {@code shift}.
   */
  record Span(Trial trial, int first, int last, int shift) {
    Expr has(Expr world) {
      return and(world.ge(lit(first)), world.le(lit(last)));
    }

    Expr bit(Expr world) {
      return Op.SHIFT_LEFT.of(Masks.only(0), world.plus(shift));
    }

    boolean is(Mishap mishap) {
      return trial.mishap().equals(mishap);
    }
  }

  @Override
  public Optional<Relation> ownRows() {
    Exprs own = cols(new LinkedHashSet<>(columns)).plus(ID);
    Set<Expr> placed = new LinkedHashSet<>(own);
    Exprs lost = list(lit(0).asBigint());
    for (Span span : spansBut(Mishap.DUPLICATE)) {
      for (int lap = strikes.lapOf(span.first); lap <= strikes.lapOf(span.last); lap++) {
        Expr world = col("on" + lap);
        placed.add(strikes.worldOn(lit(lap)).as(world));
        lost = lost.plus(when(span.has(world), span.bit(world), lit(0)));
      }
    }
    return Optional.of(
        select(own, Op.PLUS.of(lost).as(LOST))
            .from(select(list(placed)).from(strikes.table().identifiedRows(columns)))
            .view());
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
    List<Relation> parts = Sql.map(spansBut(Mishap.DROP), this::copiesIn);
    return parts.isEmpty() ? Optional.empty() : Optional.of(unionAll(parts));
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
    Select today = select(cols(columns)).from(ownRows().orElseThrow());
    Optional<Relation> copies = copies(Exprs.NONE).map(Relation::kept);
    copies.ifPresent(scratch);
    return bit -> {
      Relation spared = today.where(LOST.bitAnd(bit).eq(0));
      return copies
          .map(
              rows ->
                  unionAll(spared, select(cols(columns)).from(rows).where(BIT.bitAnd(bit).ne(0))))
          .orElse(spared);
    };
  }

  private Relation copiesIn(Span span) {
    Expr id = span.is(Mishap.DUPLICATE) ? hash(ID, lit("twice")) : ID;
    return select(cols(columns), id.as(ID), span.bit(Strikes.WORLD).as(BIT))
        .from(strikes.damaged(span.trial, columns))
        .where(span.has(Strikes.WORLD));
  }

  private List<Span> spansBut(Mishap mishap) {
    return spans.stream().filter(span -> !span.is(mishap)).toList();
  }
}
