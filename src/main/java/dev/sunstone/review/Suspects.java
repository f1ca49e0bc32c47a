package dev.sunstone.review;

import static dev.sunstone.review.Lookup.V;
import static dev.sunstone.review.Lookup.X;
import static dev.sunstone.sql.Dsl.*;

import com.google.common.collect.Range;
import dev.sunstone.check.ColumnHabits;
import dev.sunstone.check.LabelledTable;
import dev.sunstone.prior.Misspellings;
import dev.sunstone.prior.Rescaling;
import dev.sunstone.prior.Rewrite;
import dev.sunstone.sql.ColumnType;
import dev.sunstone.sql.Expr;
import dev.sunstone.sql.Exprs;
import dev.sunstone.sql.From;
import dev.sunstone.sql.Op;
import dev.sunstone.sql.Relation;
import dev.sunstone.sql.Select;
import dev.sunstone.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells the unflagged cells of a column apart by how odd they look. Looks alone prove nothing: the
 * review says what each is worth. Its expressions read the rows of {@link #over}.
 */
final class Suspects {
  /** A column of {@link #group}s. */
  static final Expr GROUP = col("g");

  private static final Expr N = col("n");
  private static final Expr PLACE = col("place");
  private static final int SMALL_TABLE = 50_000;
  private static final double CATEGORICAL = 0.5;

  /** A value is a misspelling only of one that is so many times as common. */
  private static final int COMMONER = 3;

  private final LabelledTable table;
  private final int column;
  private final ColumnType type;
  private final Expr cell;
  private final ColumnHabits habits;
  private final Map<CellClass, Expr> tests = new LinkedHashMap<>();
  private final List<Expr> traces = new ArrayList<>();
  private final List<Expr> rewrites = new ArrayList<>();
  private final Map<From, Expr> joins = new LinkedHashMap<>();
  private List<Double> cuts = List.of();

  /** Takes the reviewed rows, whose values the table may no longer have. */
  Suspects(LabelledTable table, int column, Relation reviewed) {
    this.table = table;
    this.column = column;
    this.type = table.columns().get(column).type();
    this.cell = col("r", column);
    this.habits = table.prior().habits(column);
    tests.put(CellClass.EMPTY, cell.isNull());
    if (!habits.determinants().isEmpty()) {
      findDissent();
    }
    if (Rewrite.appliesTo(table, column)) {
      tests.put(CellClass.FOREIGN, Op.BYTES.of(cell.asText()).gt(Op.LENGTH.of(cell.asText())));
      if (habits.distinct() < CATEGORICAL || table.rowCount() <= SMALL_TABLE) {
        findRareTexts(reviewed);
      }
      Stream.of(Rewrite.values()).forEach(rewrite -> rewrites.add(rewrite.of(cell)));
    } else if (type.isNumeric() && habits.values() > 1) {
      findOutliers();
    }
  }

  ColumnHabits habits() {
    return habits;
  }

  /** Some rows as {@code r}, joined to what the other cells say of each. */
  Select over(Relation rows) {
    Select joined = select().from(rows.as("r"));
    for (Map.Entry<From, Expr> join : joins.entrySet()) {
      joined = joined.leftJoin(join.getKey(), join.getValue());
    }
    return joined;
  }

  List<CellClass> classes() {
    return Sql.concat(List.copyOf(tests.keySet()), List.of(CellClass.PLAIN));
  }

  /** The last branches of a CASE for the cell's class. */
  Exprs branches() {
    return each(tests.entrySet(), test -> test.getKey().when(test.getValue()))
        .plus(Op.ELSE.of(lit(CellClass.PLAIN.number())));
  }

  /** Numbers the rows that should agree in this column. It is NULL for a row in no group. */
  Expr group() {
    List<Integer> by = habits.determinants();
    Exprs keys =
        each(by, other -> Op.CANONICAL.typed(table.columns().get(other).type(), col(other)));
    return by.isEmpty()
        ? NULL.asBigint()
        : when(and(cols(by).map(Expr::isNotNull)), hash(keys)).of("r");
  }

  /** What other cells suggest as the true value. Each is NULL where it has nothing to say. */
  Exprs traces() {
    return list(traces);
  }

  /** What the cell's own value suggests, which counts only once a review has borne it out. */
  Exprs rewrites() {
    return list(rewrites);
  }

  /** Where a numeric column's values are cut into parts, in rising order. */
  List<Double> cuts() {
    return cuts;
  }

  private void findDissent() {
    Relation voters =
        select(group().as(GROUP), cell.as(V))
            .from(table.rows(Sql.concat(habits.determinants(), List.of(column))).as("r"))
            .where(not(table.flag(column)));
    Relation votes =
        select(GROUP, V, count().as(N))
            .from(voters)
            .where(GROUP.isNotNull(), V.isNotNull())
            .groupBy(GROUP, V);
    Relation ranked =
        selectAll(votes)
            .plus(
                sum(N).over(partitionBy(GROUP)).as("total"),
                rowNumber(partitionBy(GROUP), orderBy(N.desc(), V)).as(PLACE));
    Expr prevails = and(N.gt(1), N.times(3).ge(col("total").times(2)));
    Relation modes = select(GROUP, V, prevails.as("prevails")).from(ranked).where(PLACE.eq(1));
    joins.put(modes.kept().as("modes"), GROUP.of("modes").eq(group()));
    tests.put(CellClass.DISSENTING, and(col("prevails"), V.ne(cell)).of("modes"));
    traces.add(V.of("modes"));
  }

  private void findRareTexts(Relation reviewed) {
    Expr text = col(column);
    Expr passes = col("passes");
    Relation counted =
        unionAll(
            select(
                    text.as(V),
                    count().as(N),
                    max(when(table.flag(column), lit(0), lit(1))).as(passes))
                .from(table.rows(List.of(column)))
                .groupBy(text),
            select(text.as(V), lit(0).as(N), lit(0).as(passes)).from(reviewed));
    Relation counts =
        select(V, greatest(lit(1), sum(N)).as(N), max(passes).as(passes))
            .from(counted)
            .where(V.isNotNull())
            .groupBy(V);
    Select commonest = select(V).from(counts).orderBy(N.desc(), V).limit(SMALL_TABLE);
    Relation pairs =
        Misspellings.pairs(
            commonest.withItems(V.as(X)), commonest.where(passes.eq(1), N.ge(lit(COMMONER))));
    Expr place = rowNumber(partitionBy(X), orderBy(col("edits"), N.of("k").desc(), V));
    Relation ranked =
        select(list(X, V, place.as(PLACE)).of("p"))
            .from(pairs.as("p"))
            .join(counts.as("k"), equal("k", "p", V))
            .join(counts.as("o"), V.of("o").eq(X.of("p")))
            .where(N.of("k").ge(N.of("o").times(COMMONER)));
    Relation odd =
        select(V.of("c").as(X), N.of("c"), V.of("best"))
            .from(counts.as("c"))
            .leftJoin(ranked.as("best"), X.of("best").eq(V.of("c")), PLACE.of("best").eq(1))
            .where(or(V.of("best").isNotNull(), N.of("c").eq(1)));
    joins.put(odd.kept().as("odd"), X.of("odd").eq(cell));
    tests.put(CellClass.MISSPELT, V.of("odd").isNotNull());
    traces.add(0, V.of("odd"));
    tests.put(habits.isOpenEnded() ? CellClass.SINGLE : CellClass.RARE, N.of("odd").eq(1));
  }

  /** Fences at twice the interquartile range, on a log scale if the numbers are positive. */
  private void findOutliers() {
    Relation ranked =
        select(V, Op.CUME_DIST.of().over(orderBy(V)).as(PLACE))
            .from(select(V.asDouble().as(V)).from(habits.donors()))
            .where(Op.IS_FINITE.of(V));
    Exprs quantiles =
        each(
            List.of(0.0, 0.25, 0.5, 0.75, 0.9, 1.0),
            share -> min(when(PLACE.ge(lit(BigDecimal.valueOf(share))), V)));
    double[] at = table.engine().summarise(select(quantiles).from(ranked));
    cuts = Stream.of(at[1], at[2], at[3], at[4]).distinct().toList();
    if (at[1] >= at[3]) {
      return;
    }
    double low = at[1] > 0 ? at[1] * Math.pow(at[1] / at[3], 2) : at[1] - 2 * (at[3] - at[1]);
    double high = at[1] > 0 ? at[3] * Math.pow(at[3] / at[1], 2) : at[3] + 2 * (at[3] - at[1]);
    tests.put(CellClass.HIGH, cell.asDouble().gt(real(high)));
    tests.put(CellClass.LOW, cell.asDouble().lt(real(low)));
    Range<Double> usual = Range.closed(Math.max(low, at[0]), Math.min(high, at[5]));
    Rescaling.ALL.forEach(rescaling -> rewrites.add(rescaling.of(cell, type, usual)));
  }
}
