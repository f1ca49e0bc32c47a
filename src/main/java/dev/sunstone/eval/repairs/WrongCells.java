package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.linq4j.Ord;

/**
 * Which cell is wrong, where a condition reads several and names none. Each whose repair can make
 * the row pass is a reading. One gives way to another if it puts a value far outside its column, or
 * leaves one there, and the other does neither. All give way to a cell that another check names.
 *
 * @param scores each failing row's {@code scored_id}, and for each cell how poor a reading it is
 * @param isOpen whether some row is left with more than one reading
 */
record WrongCells(TableCheck check, Question question, Relation scores, boolean isOpen) {
  private static final int WRONG_ANYWAY = -1;
  private static final int FAR_FETCHED = 1;

  /** Where no one repair will do, as for a product of two NULLs, every NULL cell is wrong. */
  private static final int EMPTY = 2;

  private static final int NO_REPAIR = 3;

  static WrongCells of(TableCheck check, FarValues far) {
    LabelledTable table = check.table();
    List<Integer> cells = check.columns();
    Select rows =
        select(ID.of("r").as(scoredId(check)))
            .from(table.flaggedRows(cells).as("r"))
            .where(check.failed());
    for (int cell : cells) {
      Relation values = table.prior().trueValues(cell).cells();
      rows =
          rows.leftJoin(
              select(ID, col("distribution")).from(values).as("d" + cell),
              equal("d" + cell, "r", ID));
      Exprs isFar =
          each(
              cells.stream().filter(other -> other != cell).toList(),
              other -> far.isFar(other, col("r", other)));
      Optional<Relation> stated = table.prior().statedValues(cell);
      if (stated.isPresent()) {
        rows = rows.leftJoin(stated.get().as("s" + cell), equal("s" + cell, "r", ID));
        isFar = isFar.plus(far.isFar(cell, col("s" + cell, "v")));
      }
      Expr score =
          when(
              col("d" + cell, "distribution").isNull(),
              when(col("r", cell).isNull(), lit(EMPTY), lit(NO_REPAIR)),
              when(
                  table.isSurelyFlagged(cell),
                  lit(WRONG_ANYWAY),
                  when(or(isFar), lit(FAR_FETCHED), lit(0))));
      rows = rows.plus(score.as(score(check, cell)));
    }
    Relation scores = rows.kept();
    Exprs all = each(cells, cell -> score(check, cell));
    Exprs areBest = all.map(own -> own.eq(least(all)));
    Expr hasSeveral = and(Op.PLUS.of(areBest.map(Dsl::oneIf)).gt(1), least(all).ne(EMPTY));
    double[] counts =
        table.engine().summarise(select(areBest.plus(hasSeveral).map(Dsl::countIf)).from(scores));
    List<Integer> readings =
        cells.stream().filter(cell -> counts[cells.indexOf(cell)] > 0).toList();
    List<String> names =
        Sql.map(readings, cell -> "flag: " + CaseTwins.plain(table.columns().get(cell).name()));
    return new WrongCells(
        check,
        new Question(Question.Kind.CELL, check.name(), table, readings, names),
        scores,
        counts[cells.size()] > 0);
  }

  /** Joins the scores to rows {@code r}. */
  Select addTo(Select rows) {
    return rows.leftJoin(scores.as("scores" + check.index()), scoredId(check).eq(ID.of("r")));
  }

  /** Whether this is the cell that a failing row has wrong in its world. */
  Expr isWrong(int cell, long seed, int worlds) {
    List<Integer> cells = question.columns();
    Exprs ranks =
        each(
            Ord.zip(cells),
            own ->
                score(check, own.e).times(cells.size()).plus(question.place(own.i, seed, worlds)));
    Expr areEmpty = least(each(cells, own -> score(check, own))).eq(EMPTY);
    return cells.contains(cell)
        ? when(
            areEmpty, score(check, cell).eq(EMPTY), ranks.get(cells.indexOf(cell)).eq(least(ranks)))
        : FALSE;
  }

  private static Expr scoredId(TableCheck check) {
    return col("scored_id" + check.index());
  }

  private static Expr score(TableCheck check, int cell) {
    return col("score" + check.index() + "_" + cell);
  }
}
