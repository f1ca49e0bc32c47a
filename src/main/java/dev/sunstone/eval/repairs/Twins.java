package dev.sunstone.eval.repairs;

import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.eval.compare.Masks.WORLD;
import static dev.sunstone.sql.Dsl.*;

import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.compare.Masks;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.sql.Dsl;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.util.Util;

/**
 * Which of the rows that share a key stays in each world, where they differ and no `keep` decides.
 * For each column in which they differ, one reading keeps the least and one the greatest.
 */
record Twins(TableCheck check, Question question) {
  static Twins of(TableCheck check) {
    LabelledTable table = check.table();
    List<Integer> all = Util.range(table.columns().size());
    Exprs differ = each(all, column -> min(hash(col(column))).ne(max(hash(col(column)))));
    Relation groups = select(differ.byPosition()).from(rows(check)).groupBy(check.tie());
    double[] found = table.engine().summarise(select(cols(all).map(Dsl::countIf)).from(groups));
    List<Integer> columns = all.stream().filter(column -> found[column] > 0).toList();
    List<String> readings =
        columns.stream()
            .map(column -> "keep: " + CaseTwins.plain(table.columns().get(column).name()))
            .flatMap(keep -> Stream.of(keep, keep + " DESC"))
            .toList();
    return new Twins(
        check, new Question(Question.Kind.TWINS, check.name(), table, columns, readings));
  }

  /**
   * Each twin that goes, by its {@code id}, with the world that lacks it.
   *
   * @param standing what a reviewer makes of a row. The least stays, in every reading.
   */
  Relation removals(FarValues far, Expr standing, long seed, int worlds) {
    LabelledTable table = check.table();
    List<Integer> columns = question.columns();
    Exprs spurious =
        each(
            table.tableChecks().stream().filter(own -> own.type().equals("spurious")).toList(),
            TableCheck::failed);
    // A twin with a value far outside its column gives way, in every reading.
    Exprs order =
        list(
            standing,
            oneIf(or(spurious)),
            Op.PLUS.of(each(columns, column -> oneIf(far.isFar(column, col(column))))));
    for (Ord<Integer> column : Ord.zip(columns)) {
      order =
          order.plus(
              Op.NULLS_FIRST.of(
                  when(question.isTaken(2 * column.i, WORLD, seed, worlds), cell(column.e))),
              Op.NULLS_LAST.of(
                  when(question.isTaken(2 * column.i + 1, WORLD, seed, worlds), cell(column.e))
                      .desc()));
    }
    Expr place =
        rowNumber(partitionBy(check.tie(), WORLD), orderBy(order, each(columns, this::cell), ID));
    return select(ID, WORLD)
        .from(select(ID, WORLD, place.as("place")).from(rows(check)).join(Masks.numbers(1, worlds)))
        .where(col("place").gt(1));
  }

  private Expr cell(int column) {
    return col(column).comparable(check.table().columns().get(column).type());
  }

  private static Relation rows(TableCheck check) {
    return selectAll(check.table().flaggedRows(Util.range(check.table().columns().size())))
        .where(check.tie().isNotNull());
  }
}
