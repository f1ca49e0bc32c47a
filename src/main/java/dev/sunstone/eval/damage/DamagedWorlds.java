package dev.sunstone.eval.damage;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.sql.Dsl.and;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.when;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.linq4j.Ord;

/** The worlds of some trials on one table, those of one trial after those of another. */
public record DamagedWorlds(Strikes strikes, List<Trial> trials) implements WorldSource {
  /**
   * The worlds of a trial that are in a batch. Each has the bit of its number plus {@code shift}.
   */
  private record Span(Trial trial, int first, int last, int shift) {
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

  public int count() {
    return trials.size() * strikes.worlds();
  }

  @Override
  public boolean on(LabelledTable table, int column) {
    return table.equals(strikes.table())
        && trials.stream().anyMatch(trial -> trial.strikes(column));
  }

  @Override
  public boolean onRows(LabelledTable table) {
    return table.equals(strikes.table()) && trials.stream().anyMatch(Trial::movesRows);
  }

  @Override
  public boolean areOftenHarmless() {
    return true;
  }

  @Override
  public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
    List<Span> spans = new ArrayList<>();
    Ord.forEach(
        trials,
        (trial, i) -> {
          int before = i * strikes.worlds() - batch.skipped();
          Span span =
              new Span(
                  trial,
                  Math.max(0, -before),
                  Math.min(strikes.worlds(), batch.count() - before) - 1,
                  before + 1);
          if (trial.reaches(columns) && span.first() <= span.last()) {
            spans.add(span);
          }
        });
    List<Relation> copies =
        spans.stream()
            .filter(span -> !span.is(Mishap.DROP))
            .map(span -> copiesIn(span, columns))
            .toList();
    spans.removeIf(span -> span.is(Mishap.DUPLICATE));
    return new DamagedTable(columns, batch.masks(), today(spans, columns), copies);
  }

  private Relation today(List<Span> spans, List<Integer> columns) {
    Exprs own = cols(new LinkedHashSet<>(columns)).plus(ID);
    Set<Expr> placed = new LinkedHashSet<>(own);
    Exprs lost = list(lit(0).asBigint());
    for (Span span : spans) {
      for (int lap = strikes.lapOf(span.first); lap <= strikes.lapOf(span.last); lap++) {
        Expr world = col("on" + lap);
        placed.add(strikes.worldOn(lit(lap)).as(world));
        lost = lost.plus(when(span.has(world), span.bit(world), lit(0)));
      }
    }
    return select(own, Op.PLUS.of(lost).as(DamagedTable.LOST))
        .from(select(list(placed)).from(strikes.target().rows(columns)))
        .view();
  }

  private Relation copiesIn(Span span, List<Integer> columns) {
    Expr id = span.is(Mishap.DUPLICATE) ? hash(ID, lit("twice")) : ID;
    return select(cols(columns), id.as(ID), span.bit(Strikes.WORLD).as(BIT))
        .from(strikes.damaged(span.trial, columns))
        .where(span.has(Strikes.WORLD));
  }
}
