package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.RepairedCell;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.List;

/** Which value leads in each world, in the groups of a {@code dependency} where several tie. */
record Ties(TableCheck check) {
  Question question() {
    return new Question(Question.Kind.TIE, check.name(), check.table(), check.columns(), List.of());
  }

  /** The column of the picked value, which is NULL outside such groups. */
  Expr pick() {
    return col("pick" + check.index());
  }

  /** Joins the picks to rows {@code r} in their worlds {@code w}. */
  Select addTo(Select rows, long seed, int worlds) {
    String alias = "picks" + check.index();
    return rows.leftJoin(
        picks(seed, worlds).as(alias),
        col(alias, "tied").eq(check.tie().of("r")),
        col(alias, "picked_in").eq(WORLD.of("w")));
  }

  /** Of each group's leaders, those that `shouldBe` names, or all if it names none. */
  private Relation preferred(Relation leaders) {
    if (check.declaration().map(Check::shouldBe).isEmpty()) {
      return leaders;
    }
    int column = check.columns().get(0);
    RepairedCell cell = check.table().repaired(column);
    Exprs key = list(ID, col("tied"));
    Relation tied =
        select(ID, check.tie().as("tied"), col(column), cell.contextToday())
            .from(check.table().flaggedRows(Sql.concat(cell.others(), List.of(column))))
            .where(check.tie().isNotNull());
    Relation named =
        select(col("tied"), RepairedCell.V).distinct().from(cell.best(cell.stated(tied, key), key));
    Expr isNamed = oneIf(col("tied").isNotNull());
    Relation marked =
        select(
                check.tie(),
                col(column),
                isNamed.as("named"),
                max(isNamed).over(partitionBy(check.tie())).as("best"))
            .from(leaders)
            .leftJoin(named.as("s"), col("tied").eq(check.tie()), RepairedCell.V.eq(col(column)));
    return selectAll(marked).where(col("named").eq(col("best")));
  }

  /** In each run of as many worlds as a group has leaders, each leads once. */
  private Relation picks(long seed, int worlds) {
    LabelledTable table = check.table();
    int column = check.columns().get(0);
    Expr cell = col(column);
    Exprs group = partitionBy(check.tie());
    Exprs others =
        each(
            table.tableChecks().stream()
                .filter(own -> own.columns().contains(column) && !own.type().equals("dependency"))
                .toList(),
            TableCheck::failed);
    Relation votes =
        select(check.tie(), cell, count().as("n"), max(count()).over(group).as("most"))
            .from(table.flaggedRows(List.of(column)))
            .where(check.tie().isNotNull(), cell.isNotNull(), or(others).isNotTrue())
            .groupBy(check.tie(), cell);
    Relation leaders =
        select(
                check.tie(),
                cell,
                rowNumber(group, orderBy(cell)).as("nth"),
                count().over(group).as("k"))
            .from(preferred(selectAll(votes).where(col("n").eq(col("most")))));
    Expr run = Op.WHOLE_DIVISION.of(WORLD.minus(1), col("k")).asBigint();
    Expr first =
        Op.FLOOR
            .of(uniform(hash(check.tie(), lit(seed + " " + check.name())), run).times(col("k")))
            .asBigint();
    return select(check.tie().as("tied"), WORLD.as("picked_in"), cell.as(pick()))
        .from(leaders)
        .join(Masks.numbers(1, worlds))
        .where(Op.REMAINDER.of(first.plus(WORLD), col("k")).plus(1).eq(col("nth")));
  }
}
