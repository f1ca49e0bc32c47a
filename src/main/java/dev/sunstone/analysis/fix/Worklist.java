package dev.sunstone.analysis.fix;

import static dev.sunstone.analysis.fix.Suggestions.CHANCE;
import static dev.sunstone.analysis.fix.Suggestions.VALUE;
import static dev.sunstone.check.LabelledTable.ID;
import static dev.sunstone.sql.Dsl.FALSE;
import static dev.sunstone.sql.Dsl.NULL;
import static dev.sunstone.sql.Dsl.and;
import static dev.sunstone.sql.Dsl.coalesce;
import static dev.sunstone.sql.Dsl.col;
import static dev.sunstone.sql.Dsl.cols;
import static dev.sunstone.sql.Dsl.count;
import static dev.sunstone.sql.Dsl.each;
import static dev.sunstone.sql.Dsl.equal;
import static dev.sunstone.sql.Dsl.list;
import static dev.sunstone.sql.Dsl.lit;
import static dev.sunstone.sql.Dsl.max;
import static dev.sunstone.sql.Dsl.min;
import static dev.sunstone.sql.Dsl.onlyIf;
import static dev.sunstone.sql.Dsl.or;
import static dev.sunstone.sql.Dsl.orderBy;
import static dev.sunstone.sql.Dsl.partitionBy;
import static dev.sunstone.sql.Dsl.real;
import static dev.sunstone.sql.Dsl.rowNumber;
import static dev.sunstone.sql.Dsl.select;
import static dev.sunstone.sql.Dsl.selectAll;
import static dev.sunstone.sql.Dsl.sum;
import static dev.sunstone.sql.Dsl.unionAll;
import static dev.sunstone.sql.Dsl.when;

import dev.sunstone.analysis.assess.RowList;
import dev.sunstone.analysis.assess.RowSource;
import dev.sunstone.check.Gap;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.check.Peers;
import dev.sunstone.check.TableCheck;
import dev.sunstone.eval.worlds.Contributions;
import dev.sunstone.frontend.text.CaseTwins;
import dev.sunstone.product.Check;
import dev.sunstone.sql.Column;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * One check's rows, each with what to do about it.
 *
 * @param rewrites the likely corrections that several cells share, with the commonest first
 */
public record Worklist(RowSource rows, Supplier<List<Rewrite>> rewrites) {

  private static final double LIKELY = 0.5;
  private static final int MOST_REWRITES = 20;

  /** The largest share by which a row moves a column of figures, and the sum of all such shares. */
  private static final Expr EFFECT = col("effect");

  private static final Expr ALL_EFFECTS = col("effects");

  /** One value of a column, and what it should be in so many rows. */
  public record Rewrite(
      String column, @Nullable String from, @Nullable String to, long rows, double chance) {}

  /** Takes each share by which a row's repair moves a column of figures, if it can move any. */
  static Worklist of(Suggestions suggestions, Optional<Relation> moves) {
    LabelledTable table = suggestions.table();
    List<Integer> all = Util.range(table.columns().size());
    TableCheck check = suggestions.checks().get(0);
    Expr share = Contributions.SHARE;
    Relation effects =
        select(ID, max(share).as(EFFECT), sum(share).as(ALL_EFFECTS))
            .from(moves.orElse(select(lit(0).asBigint().as(ID), real(0).as(share)).where(FALSE)))
            .groupBy(ID);
    Select rows =
        select(list(ID, cols(all), onlyIf(check.type().equals("unique"), Peers.GROUP)).of("r"))
            .plus(list(EFFECT, ALL_EFFECTS).map(own -> coalesce(own.of("e"), real(0)).as(own)))
            .from(candidates(check, all).as("r"))
            .leftJoin(effects.as("e"), equal("e", "r", ID));
    return check.flagsRows() ? ofRows(suggestions, rows) : ofCells(suggestions, rows);
  }

  /** Rows that are absent have only their number, and no identity by which to follow them. */
  static Worklist ofAbsent(TableCheck check) {
    Gap gap = check.gap().orElseThrow();
    List<Column> known =
        Sql.concat(
            Sql.map(gap.known(), CaseTwins.plain(gap.table().columns())::get),
            List.of(new Column("_missing", ColumnType.BIGINT)));
    Exprs cells = list(cols(gap.known()), Gap.N, lit("add"), real(1), NULL.asDouble());
    return new Worklist(
        RowList.ordered(
            check.table().engine(),
            withAdvice(known, ColumnType.TEXT),
            select(cells.byPosition()).from(gap.groups()),
            list(col(known.size() - 1).desc())),
        List::of);
  }

  /** A duplicate comes with its twins. */
  private static Relation candidates(TableCheck check, List<Integer> all) {
    LabelledTable table = check.table();
    if (check.isUnfound()) {
      return table.rowsAsDrawn(all);
    }
    Optional<Relation> twins = Peers.twins(check);
    if (twins.isEmpty()) {
      return selectAll(table.flaggedRows(all)).where(check.suspects());
    }
    boolean isByKey =
        check.declaration().orElseThrow().rule() instanceof Check.Unique rule
            && rule.by().isEmpty();
    Exprs shared = cols(isByKey ? table.key() : new TreeSet<>(check.columnsTested()));
    Relation groups =
        select(shared, min(Peers.GROUP).as(Peers.GROUP)).from(twins.get()).groupBy(shared);
    return select(new Expr.Star("r"), Peers.GROUP)
        .from(table.rowsAsDrawn(all).as("r"))
        .leftJoin(groups.as("k"), equal("k", "r", shared))
        .where(or(Peers.GROUP.isNotNull(), check.suspects()));
  }

  private static Worklist ofCells(Suggestions suggestions, Select rows) {
    LabelledTable table = suggestions.table();
    TableCheck check = suggestions.checks().get(0);
    Expr name = col("name");
    Expr today = col("x");
    List<Select> byColumn = new ArrayList<>();
    Expr text = NULL.asText();
    byColumn.add(
        select(
                lit(0).asBigint().as(ID),
                text.as(name),
                text.as(today),
                text.as(VALUE),
                real(0).as(CHANCE))
            .where(FALSE));
    for (int column : suggestions.columns()) {
      byColumn.add(
          select(
                  ID.of("s"),
                  lit(table.table().plainNames().get(column)),
                  col("r", column).asText(),
                  VALUE.of("s").asText(),
                  CHANCE.of("s"))
              .from(suggestions.cells(column).as("s"))
              .join(table.rowsAsDrawn(List.of(column)).as("r"), equal("r", "s", ID)));
    }
    Expr place = rowNumber(partitionBy(ID), orderBy(CHANCE.desc(), name));
    Relation best =
        selectAll(selectAll(unionAll(byColumn)).plus(place.as("place")))
            .where(col("place").eq(1))
            .kept();
    List<Column> columns =
        Sql.concat(
            CaseTwins.plain(table.columns()), List.of(new Column("_column", ColumnType.TEXT)));
    Expr about = coalesce(name, lit(Sql.list(check.columns(), table.table().plainNames()::get)));
    Exprs cells = cols(table.columns().size()).of("r").plus(about, VALUE, CHANCE, EFFECT);
    Select listed =
        select(cells.byPosition(), ALL_EFFECTS)
            .from(rows.as("r"))
            .leftJoin(best.as("s"), equal("s", "r", ID))
            .where(onlyIf(check.isUnfound(), CHANCE.ge(real(LIKELY))));
    Select shared =
        select(name, today, VALUE, count(), Op.AVG.of(CHANCE))
            .from(best)
            .where(CHANCE.ge(real(LIKELY)))
            .groupBy(name, today, VALUE)
            .having(count().gt(1))
            .orderBy(count().desc(), name, today, VALUE)
            .limit(MOST_REWRITES);
    ColumnType type =
        check.columns().size() > 1
            ? ColumnType.TEXT
            : table.columns().get(check.columns().get(0)).type();
    Exprs order = list(col(cells.size() - 1).desc(), ALL_EFFECTS.desc(), key(table));
    return new Worklist(
        RowList.ordered(
            table.engine(),
            withAdvice(columns, type.isComparable() ? type : ColumnType.TEXT),
            listed,
            order),
        () ->
            table
                .engine()
                .list(
                    shared,
                    row ->
                        new Rewrite(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getLong(4),
                            row.getDouble(5))));
  }

  /** Twins stay together, and each has the effect of them all. The likeliest to stay is first. */
  private static Worklist ofRows(Suggestions suggestions, Select rows) {
    LabelledTable table = suggestions.table();
    TableCheck check = suggestions.checks().get(0);
    int width = table.columns().size();
    boolean areTwins = check.type().equals("unique");
    Select weighed = select(new Expr.Star("r")).from(rows.as("r"));
    weighed =
        suggestions.mayRemoveRows()
            ? weighed
                .leftJoin(suggestions.removals().as("s"), equal("s", "r", ID))
                .plus(coalesce(CHANCE.of("s"), real(0)).as(CHANCE))
            : weighed.plus(real(0).as(CHANCE));
    Exprs twins = partitionBy(Peers.GROUP);
    Expr goes =
        and(CHANCE.ge(real(LIKELY)), onlyIf(areTwins, rowNumber(twins, orderBy(CHANCE, ID)).gt(1)));
    UnaryOperator<Expr> ofAll = effect -> areTwins ? sum(effect).over(twins) : effect;
    Exprs cells =
        cols(width)
            .plus(
                when(goes, lit("remove"), lit("keep")),
                when(goes, CHANCE, real(1).minus(CHANCE)),
                ofAll.apply(EFFECT));
    Select listed =
        select(
                cells.byPosition(),
                ofAll.apply(ALL_EFFECTS).as(ALL_EFFECTS),
                onlyIf(areTwins, Peers.GROUP))
            .from(weighed)
            .where(onlyIf(check.isUnfound(), CHANCE.ge(real(LIKELY))));
    Exprs order =
        list(
            col(width + 2).desc(),
            ALL_EFFECTS.desc(),
            onlyIf(areTwins, Peers.GROUP),
            key(table),
            col(width));
    return new Worklist(
        RowList.ordered(
            table.engine(),
            withAdvice(CaseTwins.plain(table.columns()), ColumnType.TEXT),
            listed,
            order),
        List::of);
  }

  private static Exprs key(LabelledTable table) {
    return each(table.key(), column -> col(column).comparable(table.columns().get(column).type()));
  }

  private static List<Column> withAdvice(List<Column> columns, ColumnType suggested) {
    return RowList.namedApart(
        Sql.concat(
            columns,
            List.of(
                new Column("_suggested", suggested),
                new Column("_chance", ColumnType.DOUBLE),
                new Column("_effect", ColumnType.DOUBLE))));
  }
}
