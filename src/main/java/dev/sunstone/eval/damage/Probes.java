package dev.sunstone.eval.damage;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.BIT;
import static dev.sunstone.eval.damage.DamagedTable.LOST;
import static dev.sunstone.sql.Dsl.coalesce;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.equal;
import static dev.sunstone.sql.Dsl.hash;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.onlyIf;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.eval.Batch;
import dev.sunstone.eval.WorldSource;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.linq4j.Ord;

/**
 * Worlds that tell which strikes raise a flag. A group's first world has a background of other
 * strikes, as the worlds of a trial have. Each of its further worlds adds one strike to that, so a
 * flag that only this world has is that strike's doing.
 *
 * @param pool as {@link #pool} gives it
 * @param groups as many as one batch holds
 */
public record Probes(Strikes strikes, Relation pool, List<Group> groups) implements WorldSource {
  private static final Expr LOT = col("lot");

  /**
   * Some rows that a trial strikes, each in a world of its own.
   *
   * @param background the chance that any other row is struck in all of them
   */
  public record Group(Trial trial, List<Long> rows, double background) {
    public int worlds() {
      return 1 + rows.size();
    }
  }

  /** The rows that a probe or a background may strike. Each has one draw for its swap. */
  public static Relation pool(Strikes strikes) {
    Target target = strikes.target();
    Expr lot = target.lot("background");
    return select(cols(target.allColumns()), ID, lit(0).as(Strikes.WORLD), lot.as(LOT))
        .from(target.rows(target.allColumns()))
        .where(or(target.isSampled(), lot.lt(real(strikes.rate()))))
        .kept();
  }

  public int count() {
    return groups.stream().mapToInt(Group::worlds).sum();
  }

  /** The number of a group's first world. */
  public int start(int group) {
    return 1 + groups.stream().limit(group).mapToInt(Group::worlds).sum();
  }

  @Override
  public boolean on(LabelledTable table, int column) {
    return table.equals(strikes.table())
        && groups.stream().anyMatch(own -> own.trial.strikes(column));
  }

  @Override
  public boolean onRows(LabelledTable table) {
    return table.equals(strikes.table()) && groups.stream().anyMatch(own -> own.trial.movesRows());
  }

  @Override
  public boolean areOftenHarmless() {
    return true;
  }

  @Override
  public Variation of(LabelledTable table, List<Integer> columns, Batch batch) {
    List<Integer> distinct = columns.stream().distinct().toList();
    List<Trial> trials =
        groups.stream().map(Group::trial).distinct().filter(own -> own.reaches(columns)).toList();
    List<Relation> copies = new ArrayList<>();
    for (Trial trial : trials.stream().filter(own -> !own.mishap().equals(Mishap.DROP)).toList()) {
      Expr id = trial.mishap().equals(Mishap.DUPLICATE) ? hash(ID, lit("twice")) : ID;
      Relation rows =
          select(
                  cols(distinct).of("d"),
                  id.of("d").as(ID),
                  worldsOf(List.of(trial)).of("p").as(BIT))
              .from(strikes.damaged(trial, distinct, pool).as("d"))
              .join(pool.as("p"), equal("p", "d", ID));
      copies.add(selectAll(rows).where(BIT.ne(0)));
    }
    Expr lost =
        worldsOf(trials.stream().filter(own -> !own.mishap().equals(Mishap.DUPLICATE)).toList());
    Relation today =
        select(cols(distinct).plus(ID).of("r"), coalesce(LOST.of("p"), lit(0)).as(LOST))
            .from(strikes.target().rows(distinct).as("r"))
            .leftJoin(select(ID, lost.as(LOST)).from(pool).as("p"), equal("p", "r", ID));
    return new DamagedTable(distinct, batch.masks(), today.view(), copies);
  }

  /** The mask of the worlds in which some trials strike a row of the pool. */
  private Expr worldsOf(List<Trial> trials) {
    Exprs masks = list(lit(0).asBigint());
    for (Ord<Group> group : Ord.zip(groups)) {
      int start = start(group.i);
      long all = ((1L << group.e.worlds()) - 1) << start;
      Exprs own =
          each(
              Ord.zip(group.e.rows),
              row -> Op.WHEN.of(ID.eq(row.e), Masks.only(start + 1 + row.i)));
      Expr isBehind = Op.WHEN.of(LOT.lt(real(group.e.background)), lit(all).asBigint());
      masks =
          masks.plus(
              onlyIf(
                  trials.contains(group.e.trial), Op.CASE.of(own, isBehind, Op.ELSE.of(lit(0)))));
    }
    return Op.PLUS.of(masks);
  }
}
